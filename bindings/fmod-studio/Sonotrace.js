// Prepares the selected events for Sonotrace. Copy this file into the FMOD Studio project's Scripts folder.
// It never changes an existing parameter, curve or level. Studio's JavaScript engine supports only ES5.

(function () {
    "use strict";

    /** @typedef {{name: string, min: number, max: number, neutral: number, isGlobal?: boolean, band?: string}} Output */

    /** @type {Output[]} */
    var OUTPUTS = [
        { name: "Occlusion", min: 0, max: 1, neutral: 0 },
        { name: "Obstruction", min: 0, max: 1, neutral: 0 },
        { name: "Permeation", min: 0, max: 1, neutral: 1 },
        { name: "Energy", min: 0, max: 1, neutral: 1 },
        { name: "GainLow", min: -80, max: 0, neutral: 0, band: "lowGain" },
        { name: "GainMid", min: -80, max: 0, neutral: 0, band: "midGain" },
        { name: "GainHigh", min: -80, max: 0, neutral: 0, band: "highGain" },
        { name: "ReverbSend", min: -80, max: 0, neutral: 0 },
        { name: "AmbienceVolume", min: 0, max: 1, neutral: 1, isGlobal: true },
        { name: "AmbienceMuffle", min: 0, max: 1, neutral: 0, isGlobal: true },
        { name: "Outdoors", min: 0, max: 1, neutral: 1, isGlobal: true },
        { name: "ReverbDecay", min: 0.1, max: 20, neutral: 0.1, isGlobal: true },
        { name: "ReverbWet", min: -80, max: 0, neutral: -80, isGlobal: true }
    ];

    // The geometric means of the band centres, 250 Hz, 1 kHz and 4 kHz.
    var LOW_CROSSOVER_HZ = 500;
    var HIGH_CROSSOVER_HZ = 2000;

    var SILENCE_DB = -80;

    // A message box with more lines than this may not fit on the screen.
    var MAX_WARNING_COUNT = 20;

    // Closely spaced points keep the slope at 1 dB per dB, regardless of the scale on which Studio interpolates.
    var CURVE_DB = [-80, -60, -50, -40, -30, -25, -20, -15, -10, -6, -3, 0];

    // An object spatializer or a spatializer plug-in outputs silence, so effects after it do nothing. The scripting API
    // does not say whether a plug-in is a spatializer.
    var SPATIALIZER_ENTITIES = ["SpatialiserEffect", "ObjectSpatialiserEffect", "PluginEffect"];
    var REVERB_ENTITIES = ["SFXReverbEffect", "ConvolutionReverbEffect"];

    /** @typedef {{output: Output, preset: Studio.ParameterPreset}} ResolvedOutput */

    /**
     * Searches every preset folder, case-insensitively as FMOD does.
     * @param {string} name
     * @returns {Studio.ParameterPreset | undefined}
     */
    function findPreset(name) {
        return studio.project.model.ParameterPreset.findInstances().filter(function (preset) {
            return preset.name.toLowerCase() === name.toLowerCase();
        })[0];
    }

    /**
     * @param {Output} output
     * @returns {Studio.ParameterPreset}
     */
    function createPreset(output) {
        studio.project.workspace.addGameParameter({
            name: output.name,
            type: studio.project.parameterType.User,
            min: output.min,
            max: output.max
        });
        // The return value of addGameParameter differs between versions of Studio.
        var preset = findPreset(output.name);
        if (!preset) throw new Error("Studio did not create the parameter " + output.name);
        preset.parameter.initialValue = output.neutral;
        preset.parameter.isGlobal = Boolean(output.isGlobal);
        return preset;
    }

    /**
     * Returns the reason why an existing parameter cannot be used for the output, or "".
     * @param {Output} output
     * @param {Studio.GameParameter} parameter
     * @returns {string}
     */
    function describeConflict(output, parameter) {
        /** @type {(a: number, b: number) => boolean} */
        var isDifferent = function (a, b) {
            return Math.abs(a - b) > 0.001;
        };
        if (parameter.isReadOnly) return "it is read-only";
        if (Boolean(parameter.isGlobal) !== Boolean(output.isGlobal)) {
            return output.isGlobal ? "it should be global" : "it should not be global";
        }
        if (isDifferent(parameter.minimum, output.min) || isDifferent(parameter.maximum, output.max)) {
            return "its range should be " + output.min + " to " + output.max;
        }
        return isDifferent(parameter.initialValue, output.neutral) ? "its initial value should be " + output.neutral : "";
    }

    /**
     * Returns the effect that a preset instance refers to, or `effect` itself.
     * @param {Studio.Effect} effect
     * @returns {Studio.Effect}
     */
    function resolvePreset(effect) {
        return effect.preset ? effect.preset.effect : effect;
    }

    /**
     * Returns `effect` and, for a preset or a nested chain, all the effects in it.
     * @param {Studio.Effect} effect
     * @returns {Studio.Effect[]}
     */
    function flattenEffect(effect) {
        var resolved = resolvePreset(effect);
        return Array.prototype.concat.apply([resolved], (resolved.effects || []).map(flattenEffect));
    }

    /**
     * @param {Studio.Effect} effect
     * @param {string[]} entities
     * @returns {boolean}
     */
    function containsEntity(effect, entities) {
        return flattenEffect(effect).some(function (inner) {
            return entities.indexOf(inner.entity) >= 0;
        });
    }

    /**
     * Returns true if the parameter of one of `outputs` automates `effect` or an effect in it.
     * @param {Studio.Effect} effect
     * @param {ResolvedOutput[]} outputs
     * @returns {boolean}
     */
    function isAutomatedBy(effect, outputs) {
        var parameterIds = outputs.map(function (resolved) {
            return resolved.preset.parameter.id;
        });
        return flattenEffect(effect).some(function (inner) {
            return (inner.automators || []).some(function (automator) {
                return automator.automationCurves.some(function (curve) {
                    return parameterIds.indexOf(curve.parameter.id) >= 0;
                });
            });
        });
    }

    /**
     * Returns the index of the first effect that satisfies `predicate`, or the length of the chain.
     * @param {Studio.EffectChain} chain
     * @param {(effect: Studio.Effect) => boolean} predicate
     * @returns {number}
     */
    function findEffectIndex(chain, predicate) {
        var effects = chain.effects;
        var index = 0;
        while (index < effects.length && !predicate(effects[index])) index++;
        return index;
    }

    /**
     * Automates `property` as `baseDb` plus the parameter's value.
     * @param {Studio.Effect} effect
     * @param {string} property
     * @param {ResolvedOutput} resolved
     * @param {number} baseDb
     */
    function automateDecibels(effect, property, resolved, baseDb) {
        var curve = effect.addAutomator(property).addAutomationCurve(resolved.preset.parameter);
        CURVE_DB.forEach(function (decibels) {
            var valueDb = decibels === SILENCE_DB ? SILENCE_DB : Math.max(baseDb + decibels, SILENCE_DB);
            curve.addAutomationPoint(decibels, valueDb);
        });
    }

    /**
     * Adds the EQ to the master track unless the gains already automate an effect there. An EQ at the end of the
     * chain, where addEffect puts it, is moved directly before the spatializer.
     * @param {Studio.EffectChain} chain
     * @param {ResolvedOutput[]} gains
     * @returns {boolean} true if the chain changed
     */
    function addEq(chain, gains) {
        var eqIndex = findEffectIndex(chain, function (effect) {
            return isAutomatedBy(effect, gains);
        });
        var isNew = eqIndex === chain.effects.length;
        if (isNew) {
            if (gains.length < 3) return false;
            var newEq = chain.addEffect("ThreeEQEffect");
            newEq.lowCrossover = LOW_CROSSOVER_HZ;
            newEq.highCrossover = HIGH_CROSSOVER_HZ;
            gains.forEach(function (gain) {
                automateDecibels(newEq, String(gain.output.band), gain, 0);
            });
        }
        var eq = chain.effects[eqIndex];
        var spatializerIndex = findEffectIndex(chain, function (effect) {
            return containsEntity(effect, SPATIALIZER_ENTITIES);
        });
        var isLastEq = eqIndex === chain.effects.length - 1 && resolvePreset(eq).entity === "ThreeEQEffect";
        if (!isLastEq || spatializerIndex >= eqIndex) return isNew;
        chain.relationships.effects.remove(eq);
        chain.relationships.effects.insert(spatializerIndex, eq);
        return true;
    }

    /**
     * Returns true for a send to a reverb in the project's mixer. An event's own return tracks pass through its EQ.
     * @param {Studio.Effect} effect
     * @returns {boolean}
     */
    function isReverbSend(effect) {
        var mixerReturn = effect.entity === "MixerSend" ? effect.mixerReturn : null;
        if (!mixerReturn || mixerReturn.entity !== "MixerReturn") return false;
        // The name identifies a return whose reverb is a plug-in.
        return /reverb/i.test(mixerReturn.name) || mixerReturn.effectChain.effects.some(function (inner) {
            return containsEntity(inner, REVERB_ENTITIES);
        });
    }

    /**
     * Automates each reverb send before the EQ with ReverbSend, relative to its authored level. A send after the EQ
     * is already attenuated by the gains.
     * @param {Studio.Event} event
     * @param {ResolvedOutput} reverbSend
     * @param {ResolvedOutput[]} gains
     * @param {string[]} warnings
     * @returns {boolean} true if the event changed
     */
    function automateReverbSends(event, reverbSend, gains, warnings) {
        var masterChain = event.masterTrack.mixerGroup.effectChain;
        var eqIndex = findEffectIndex(masterChain, function (effect) {
            return isAutomatedBy(effect, gains);
        });
        var hasChanged = false;
        /** @type {(effect: Studio.Effect, isAfterEq: boolean) => void} */
        var visitEffect = function (effect, isAfterEq) {
            if (!flattenEffect(effect).some(isReverbSend)) return;
            var isAutomated = isAutomatedBy(effect, [reverbSend]);
            var problem = "";
            if (isAfterEq) {
                problem = isAutomated
                    ? "is after the EQ, so it is attenuated twice; move it before the EQ"
                    : "is after the EQ, so it follows the gains; to use ReverbSend, move it before the EQ";
            } else if (isAutomated) {
                return;
            } else if (!isReverbSend(effect)) {
                problem = "is in a preset or a nested chain; automate it with ReverbSend manually";
            } else if (effect.automators.length > 0) {
                problem = "is already automated; add a ReverbSend curve manually";
            } else if (Number(effect.level) > SILENCE_DB) {
                automateDecibels(effect, "level", reverbSend, Number(effect.level));
                hasChanged = true;
            }
            if (problem) warnings.push(event.getPath() + ": a reverb send " + problem + ".");
        };
        event.groupTracks.forEach(function (track) {
            track.mixerGroup.effectChain.effects.forEach(function (effect) {
                visitEffect(effect, false);
            });
        });
        masterChain.effects.forEach(function (effect, index) {
            visitEffect(effect, index > eqIndex);
        });
        return hasChanged;
    }

    /**
     * @param {Studio.Event} event
     * @param {ResolvedOutput[]} outputs
     * @param {string[]} warnings
     * @returns {boolean} true if the event changed
     */
    function prepareEvent(event, outputs, warnings) {
        var existingIds = event.getParameterPresets().map(function (parameter) {
            return parameter.id;
        });
        var missing = outputs.filter(function (resolved) {
            return !resolved.output.isGlobal && existingIds.indexOf(resolved.preset.parameter.id) < 0;
        });
        missing.forEach(function (resolved) {
            event.addGameParameter(resolved.preset);
        });
        var gains = outputs.filter(function (resolved) {
            return resolved.output.band;
        });
        var reverbSend = outputs.filter(function (resolved) {
            return resolved.output.name === "ReverbSend";
        })[0];
        var hasEqChanged = addEq(event.masterTrack.mixerGroup.effectChain, gains);
        var hasSendChanged = Boolean(reverbSend) && automateReverbSends(event, reverbSend, gains, warnings);
        return missing.length > 0 || hasEqChanged || hasSendChanged;
    }

    /**
     * Returns the selected events and the events in selected folders at any depth, each once.
     * @returns {Studio.Event[]}
     */
    function getSelectedEvents() {
        /** @type {Record<string, Studio.Event>} */
        var eventsById = {};
        /** @type {(item: Studio.ManagedObject) => void} */
        var visitItem = function (item) {
            if (item.isOfExactType("Event")) {
                eventsById[item.id] = /** @type {Studio.Event} */ (item);
            } else if (item.isOfExactType("EventFolder") || item.isOfExactType("MasterEventFolder")) {
                /** @type {Studio.Folder} */ (item).items.forEach(visitItem);
            }
        };
        studio.window.browserSelection().forEach(visitItem);
        return Object.keys(eventsById).map(function (id) {
            return eventsById[id];
        });
    }

    /**
     * Finds or creates each output's parameter preset, and omits those that conflict.
     * @param {string[]} warnings
     * @returns {ResolvedOutput[]}
     */
    function resolveOutputs(warnings) {
        /** @type {ResolvedOutput[]} */
        var outputs = [];
        OUTPUTS.forEach(function (output) {
            var preset = findPreset(output.name) || createPreset(output);
            var conflict = describeConflict(output, preset.parameter);
            if (!conflict) outputs.push({ output: output, preset: preset });
            else warnings.push("Skipped " + output.name + (output.band ? " and the EQ: " : ": ") + conflict + ".");
        });
        return outputs;
    }

    studio.menu.addMenuItem({
        name: "Sonotrace\\Prepare Selected Events",
        isEnabled: function () {
            return getSelectedEvents().length > 0;
        },
        execute: function () {
            /** @type {string[]} */
            var warnings = [];
            var outputs = resolveOutputs(warnings);
            var events = getSelectedEvents();
            var events3d = events.filter(function (event) {
                return event.is3D();
            });
            var changedEvents = events3d.filter(function (event) {
                return prepareEvent(event, outputs, warnings);
            });
            var lines = ["Sonotrace changed " + changedEvents.length + " of " + events.length + " selected events."];
            if (events3d.length < events.length) {
                lines.push("Skipped 2D events, which are not bound automatically: " + (events.length - events3d.length) + ".");
            }
            var omittedCount = warnings.length - MAX_WARNING_COUNT;
            lines = lines.concat(warnings.slice(0, MAX_WARNING_COUNT));
            if (omittedCount > 0) lines.push(omittedCount + " more warnings are in the console.");
            warnings.forEach(function (warning) {
                studio.system.print(warning);
            });
            studio.system.message(lines.join("\n"));
        }
    });
})();
