// The part of FMOD Studio's scripting API that Sonotrace.js uses.

declare namespace Studio {
    interface ManagedObject {
        readonly id: string;
        readonly entity: string;
        isOfExactType(entity: string): boolean;
    }

    interface GameParameter extends ManagedObject {
        minimum: number;
        maximum: number;
        initialValue: number;
        isGlobal: boolean;
        isReadOnly: boolean;
    }

    interface ParameterPreset extends ManagedObject {
        name: string;
        parameter: GameParameter;
    }

    interface AutomationCurve {
        parameter: ManagedObject;
        addAutomationPoint(position: number, value: number): void;
    }

    interface Automator {
        automationCurves: AutomationCurve[];
        addAutomationCurve(parameter: GameParameter): AutomationCurve;
    }

    interface Effect extends ManagedObject {
        automators: Automator[];
        /** Only on an instance of an effect preset. */
        preset?: { effect: Effect };
        /** Only on a nested effect chain. */
        effects?: Effect[];
        /** Only on a send. */
        mixerReturn?: MixerReturn | null;
        /** Only on a send, in decibels. */
        level?: number;
        addAutomator(property: string): Automator;
    }

    interface ThreeEQEffect extends Effect {
        lowCrossover: number;
        highCrossover: number;
    }

    interface EffectChain {
        readonly effects: Effect[];
        relationships: { effects: { insert(index: number, effect: Effect): void; remove(effect: Effect): void } };
        addEffect(entity: "ThreeEQEffect"): ThreeEQEffect;
    }

    interface MixerReturn extends ManagedObject {
        name: string;
        effectChain: EffectChain;
    }

    interface Track {
        mixerGroup: { effectChain: EffectChain };
    }

    interface Folder extends ManagedObject {
        items: ManagedObject[];
    }

    interface Event extends ManagedObject {
        masterTrack: Track;
        groupTracks: Track[];
        getPath(): string;
        is3D(): boolean;
        getParameterPresets(): GameParameter[];
        addGameParameter(preset: ParameterPreset): unknown;
    }
}

declare const studio: {
    menu: { addMenuItem(item: { name: string; isEnabled(): boolean; execute(): void }): void };
    project: {
        model: { ParameterPreset: { findInstances(): Studio.ParameterPreset[] } };
        parameterType: { User: number };
        workspace: { addGameParameter(definition: { name: string; type: number; min: number; max: number }): unknown };
    };
    system: { message(text: string): void; print(text: string): void };
    window: { browserSelection(): Studio.ManagedObject[] };
};
