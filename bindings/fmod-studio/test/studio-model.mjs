// A model of FMOD Studio's scripting API. Objects are sealed, so that setting an unknown property throws.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { URL } from "node:url";
import { runInNewContext } from "node:vm";

const EFFECT_PROPERTIES = {
    ThreeEQEffect: { lowGain: 0, midGain: 0, highGain: 0, lowCrossover: 400, highCrossover: 4000 },
    MixerSend: { level: -80, mixerReturn: null },
};
const SPATIALIZERS = ["SpatialiserEffect", "ObjectSpatialiserEffect", "PluginEffect"];

const isSpatializer = (effect) =>
    SPATIALIZERS.includes(effect.entity) ||
    (effect.preset ? [effect.preset.effect] : (effect.effects ?? [])).some(isSpatializer);

export function openStudio() {
    let lastId = 0;
    const createObject = (entity, members) =>
        Object.seal({ id: `{${++lastId}}`, entity, isOfExactType: (type) => type === entity, ...members });
    const append = (list, item) => (list.push(item), item);

    const createCurve = (parameter) => {
        assert.equal(parameter.entity, "GameParameter");
        const points = [];
        return { parameter, points, addAutomationPoint: (position, value) => points.push([position, value]) };
    };

    const createEffect = (entity, overrides = {}) => {
        const properties = { ...EFFECT_PROPERTIES[entity], ...overrides };
        const automators = [];
        const addAutomator = (property) => {
            assert.ok(property in properties, `${entity} has no ${property}`);
            const automationCurves = [];
            const addAutomationCurve = (parameter) => append(automationCurves, createCurve(parameter));
            return append(automators, { property, automationCurves, addAutomationCurve });
        };
        return createObject(entity, { ...properties, automators, addAutomator });
    };

    const presets = [];
    const addPreset = ({ name, min, max, ...rest }) => {
        assert.ok(!presets.some((preset) => preset.name.toLowerCase() === name.toLowerCase()), `${name} exists`);
        const defaults = { minimum: Math.fround(min), maximum: max, initialValue: min, isGlobal: false, isReadOnly: false };
        const parameter = createObject("GameParameter", { ...defaults, ...rest });
        return append(presets, createObject("ParameterPreset", { name, parameter }));
    };

    /** Each element of `definitions` is an effect or an entity name. */
    const createChain = (definitions) => {
        const effects = definitions.map((effect) => (typeof effect === "string" ? createEffect(effect) : effect));
        const insert = (index, effect) => {
            assert.ok(index >= 0 && index <= effects.length && !effects.includes(effect));
            effects.splice(index, 0, effect);
        };
        const remove = (effect) => {
            assert.ok(effects.includes(effect));
            effects.splice(effects.indexOf(effect), 1);
        };
        return {
            // Studio returns a copy of a relationship, and addEffect appends to the end of the chain.
            get effects() {
                return [...effects];
            },
            addEffect: (entity) => append(effects, createEffect(entity)),
            relationships: { effects: { insert, remove } },
        };
    };
    const createTrack = (definitions) => ({ mixerGroup: { effectChain: createChain(definitions) } });

    const events = [];
    /** The default master track is that of a new 3D event. */
    const addEvent = (masterEffects = ["MixerBusFader", "SpatialiserEffect"], groupTrackEffects = []) => {
        const masterTrack = createTrack(masterEffects);
        const path = `event:/Event${events.length}`;
        const usedPresets = [];
        const members = {
            usedPresets,
            masterTrack,
            groupTracks: [createTrack(["MixerBusFader", ...groupTrackEffects])],
            getPath: () => path,
            is3D: () => masterTrack.mixerGroup.effectChain.effects.some(isSpatializer),
            getParameterPresets: () => usedPresets.map((preset) => preset.parameter),
            addGameParameter: (preset) => void usedPresets.push(preset),
        };
        return append(events, createObject("Event", members));
    };

    const menu = [];
    const messages = [];
    const consoleLines = [];
    const selection = [];
    const studio = {
        menu: { addMenuItem: (item) => menu.push(item) },
        project: {
            model: { ParameterPreset: { findInstances: () => [...presets] } },
            parameterType: { User: 0 },
            workspace: {
                addGameParameter: ({ type, ...definition }) => {
                    assert.equal(type, 0);
                    addPreset(definition);
                },
            },
        },
        system: { message: (text) => messages.push(text), print: (text) => consoleLines.push(text) },
        window: { browserSelection: () => [...selection] },
    };
    runInNewContext(readFileSync(new URL("../Sonotrace.js", import.meta.url), "utf8"), { studio });

    return {
        presets,
        addPreset,
        addEvent,
        consoleLines,
        createEffect,
        createFolder: (...items) => createObject("EventFolder", { items }),
        createReturn: (name, effects, entity = "MixerReturn") =>
            createObject(entity, { name, effectChain: createChain([...effects, "MixerBusFader"]) }),
        createProxy: (effect) => createObject("ProxyEffect", { automators: [], preset: { effect } }),
        select: (...items) => selection.splice(0, Infinity, ...items),
        isEnabled: () => menu[0].isEnabled(),
        /** Runs the menu item and returns its message. */
        run: () => (menu[0].execute(), messages.at(-1)),
        serialize: () => JSON.stringify({ presets, events }),
    };
}

/** Evaluates the automation of `property` at `value`, which defaults to the parameter's initial value. */
export function evaluateAutomation(effect, property, value) {
    const [{ parameter, points }] = effect.automators.find((automator) => automator.property === property).automationCurves;
    const input = value ?? parameter.initialValue;
    const next = Math.max(1, points.findIndex(([position]) => position >= input));
    const [[x0, y0], [x1, y1]] = [points[next - 1], points[next]];
    return y0 + ((y1 - y0) * (input - x0)) / (x1 - x0);
}
