import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { URL } from "node:url";

import { evaluateAutomation, openStudio } from "./studio-model.mjs";

const BANDS = { lowGain: "GainLow", midGain: "GainMid", highGain: "GainHigh" };
const getChain = (event) => event.masterTrack.mixerGroup.effectChain;
const listEntities = (event) => getChain(event).effects.map((effect) => effect.entity);
const findEqs = (event) => getChain(event).effects.filter((effect) => effect.entity === "ThreeEQEffect");

function openWithSelectedEvent() {
    const studio = openStudio();
    const event = studio.addEvent();
    studio.select(event);
    return { studio, event };
}

test("the parameters are those that the library documents, at their neutral values", () => {
    const source = readFileSync(new URL("../../../src/data/fmod.rs", import.meta.url), "utf8");
    const pattern = /`(\w+)`, (on events|global):.* (-?[\d.]+)\.\.([\d.]+).*, neutral at (-?[\d.]+)\./g;
    const documented = [...source.matchAll(pattern)].map(([, name, scope, ...numbers]) => [
        name,
        scope === "global",
        ...numbers.map((number) => Math.fround(number)),
    ]);
    assert.equal(documented.length, 13);

    const { studio, event } = openWithSelectedEvent();
    studio.run();
    const created = studio.presets.map(({ name, parameter: p }) => [
        name,
        p.isGlobal,
        ...[p.minimum, p.maximum, p.initialValue].map(Math.fround),
    ]);
    assert.deepEqual(created, documented);
    assert.deepEqual(event.usedPresets, studio.presets.slice(0, 8));
});

test("with no game attached a prepared event plays as authored", () => {
    const { studio, event } = openWithSelectedEvent();
    studio.run();
    for (const band of Object.keys(BANDS)) assert.equal(evaluateAutomation(findEqs(event)[0], band), 0);
});

test("each gain drives its own band, decibel for decibel", () => {
    const { studio, event } = openWithSelectedEvent();
    studio.run();
    const [eq] = findEqs(event);
    for (const { property, automationCurves } of eq.automators) {
        assert.equal(automationCurves[0].parameter, studio.presets.find(({ name }) => name === BANDS[property]).parameter);
        for (const decibels of [-80, -47, -12, -1]) assert.equal(evaluateAutomation(eq, property, decibels), decibels);
    }
    assert.deepEqual([eq.automators.length, eq.lowCrossover, eq.highCrossover], [3, 500, 2000]);
});

test("a second run changes nothing, and keeps a designer's edits", () => {
    const { studio, event } = openWithSelectedEvent();
    assert.match(studio.run(), /changed 1 of 1/);
    findEqs(event)[0].automators[0].automationCurves[0].points.splice(1, 5);
    const before = studio.serialize();
    assert.equal(studio.run(), "Sonotrace changed 0 of 1 selected events.");
    assert.equal(studio.serialize(), before);
});

test("an EQ that was turned into a preset is not added again", () => {
    const { studio, event } = openWithSelectedEvent();
    studio.run();
    const [eq] = findEqs(event);
    getChain(event).relationships.effects.remove(eq);
    getChain(event).relationships.effects.insert(1, studio.createProxy(eq));
    studio.run();
    assert.equal(findEqs(event).length, 0);
});

test("a designer's own EQ and a parameter of the same name are not modified", () => {
    const { studio, event } = openWithSelectedEvent();
    const existingEq = getChain(event).addEffect("ThreeEQEffect");
    event.addGameParameter(studio.addPreset({ name: "occlusion", min: 0, max: 1 }));
    studio.run();
    assert.deepEqual([existingEq.automators.length, findEqs(event).length], [0, 2]);
    assert.deepEqual([studio.presets.length, event.usedPresets.length], [13, 8]);
});

test("only the selected events change", () => {
    const studio = openStudio();
    const [first, second, other] = [studio.addEvent(), studio.addEvent(), studio.addEvent()];
    studio.select(studio.createFolder());
    assert.equal(studio.isEnabled(), false);
    studio.select(first, studio.createFolder(), second);
    assert.equal(studio.isEnabled(), true);
    assert.match(studio.run(), /changed 2 of 2/);
    assert.deepEqual([first, second, other].map((event) => event.usedPresets.length), [8, 8, 0]);
});

for (const [definition, message, eqCount] of [
    [{ name: "Energy", min: 0, max: 100 }, "Skipped Energy: its range should be 0 to 1.", 1],
    [{ name: "Occlusion", min: 0, max: 1, isGlobal: true }, "Skipped Occlusion: it should not be global.", 1],
    [{ name: "Occlusion", min: 0, max: 1, isReadOnly: true }, "Skipped Occlusion: it is read-only.", 1],
    [{ name: "GainMid", min: -80, max: 0 }, "Skipped GainMid and the EQ: its initial value should be 0.", 0],
]) {
    test(`a parameter that conflicts is reported and not modified: ${message}`, () => {
        const { studio, event } = openWithSelectedEvent();
        const preset = studio.addPreset(definition);
        const before = JSON.stringify(preset);
        assert.equal(studio.run().split("\n")[1], message);
        assert.equal(JSON.stringify(preset), before);
        assert.deepEqual([event.usedPresets.includes(preset), findEqs(event).length], [false, eqCount]);
    });
}

function prepareEvent(studio, ...effects) {
    const event = studio.addEvent(...effects);
    studio.select(event);
    return { event, lines: studio.run().split("\n") };
}

function createReverbSend(studio, level, mixerReturn = studio.createReturn("Hall", ["SFXReverbEffect"])) {
    return studio.createEffect("MixerSend", { level, mixerReturn });
}

for (const [name, createSpatializer] of Object.entries({
    spatializer: (studio) => studio.createEffect("SpatialiserEffect"),
    "object spatializer": (studio) => studio.createEffect("ObjectSpatialiserEffect"),
    "plug-in": (studio) => studio.createEffect("PluginEffect"),
    "spatializer preset": (studio) => studio.createProxy(studio.createEffect("SpatialiserEffect")),
    "chain preset with a spatializer": (studio) => {
        const effects = ["GainEffect", "ObjectSpatialiserEffect"].map((entity) => studio.createEffect(entity));
        return studio.createProxy(studio.createEffect("EffectChain", { effects }));
    },
})) {
    test(`the EQ is inserted directly before the ${name}`, () => {
        const studio = openStudio();
        const spatializer = createSpatializer(studio);
        const { event } = prepareEvent(studio, ["MixerBusFader", "DelayEffect", spatializer, "LimiterEffect"]);
        const expected = ["MixerBusFader", "DelayEffect", "ThreeEQEffect", spatializer.entity, "LimiterEffect"];
        assert.deepEqual(listEntities(event), expected);
    });
}

test("an EQ at the end of the chain is moved before the spatializer with its curves", () => {
    const { studio, event } = openWithSelectedEvent();
    studio.run();
    const before = studio.serialize();
    const [eq] = findEqs(event);
    getChain(event).relationships.effects.remove(eq);
    getChain(event).relationships.effects.insert(2, eq);
    assert.match(studio.run(), /changed 1 of 1/);
    assert.equal(studio.serialize(), before);
});

test("ReverbSend automates each reverb send before the EQ, relative to its authored level", () => {
    const studio = openStudio();
    const masterSend = createReverbSend(studio, -6);
    const trackSend = createReverbSend(studio, 3, studio.createReturn("Cave Reverb", ["PluginEffect"]));
    const { event, lines } = prepareEvent(studio, ["MixerBusFader", masterSend, "SpatialiserEffect"], [trackSend]);
    assert.equal(lines.length, 1);
    assert.deepEqual(listEntities(event), ["MixerBusFader", "MixerSend", "ThreeEQEffect", "SpatialiserEffect"]);
    for (const send of [masterSend, trackSend]) {
        const { parameter } = studio.presets.find(({ name }) => name === "ReverbSend");
        assert.equal(send.automators[0].automationCurves[0].parameter, parameter);
        const levels = [undefined, -12, -47, -80].map((decibels) => evaluateAutomation(send, "level", decibels));
        assert.deepEqual(levels, [send.level, send.level - 12, send.level - 47, -80]);
    }
    assert.equal(studio.run(), "Sonotrace changed 0 of 1 selected events.");
});

test("other sends are not automated", () => {
    const studio = openStudio();
    const sends = [
        createReverbSend(studio, 0, studio.createReturn("Radio", ["DistortionEffect"])),
        createReverbSend(studio, 0, studio.createReturn("Reverb", ["SFXReverbEffect"], "EventMixerReturn")),
        createReverbSend(studio, 0, null),
        createReverbSend(studio, -80),
    ];
    const { lines } = prepareEvent(studio, undefined, sends);
    assert.deepEqual([lines.length, sends.flatMap((send) => send.automators)], [1, []]);
});

test("a reverb send that cannot be automated is reported and not modified", () => {
    const studio = openStudio();
    const sends = [0, 0, 0].map((level) => createReverbSend(studio, level));
    const [shared, automated, afterEq] = sends;
    const { parameter } = studio.addPreset({ name: "Distance", min: 0, max: 20 });
    automated.addAutomator("level").addAutomationCurve(parameter);
    const before = JSON.stringify(sends);
    const effects = ["MixerBusFader", studio.createProxy(shared), automated, "SpatialiserEffect", afterEq];
    const { lines } = prepareEvent(studio, effects);
    assert.equal(JSON.stringify(sends), before);
    assert.deepEqual(
        lines.slice(1).map((line) => line.split(/[;,]/)[0]),
        ["is in a preset or a nested chain", "is already automated", "is after the EQ"].map(
            (problem) => `event:/Event0: a reverb send ${problem}`,
        ),
    );
});

test("warnings that do not fit in the message are printed to the console", () => {
    const studio = openStudio();
    const addEvent = () => studio.addEvent(["MixerBusFader", "SpatialiserEffect", createReverbSend(studio, 0)]);
    studio.select(...Array.from({ length: 25 }, addEvent));
    const lines = studio.run().split("\n");
    assert.deepEqual([lines.length, lines.at(-1)], [22, "5 more warnings are in the console."]);
    assert.equal(studio.consoleLines.length, 25);
});

test("a selected folder includes its events at any depth, each once", () => {
    const studio = openStudio();
    const events = [studio.addEvent(), studio.addEvent(), studio.addEvent()];
    const folder = studio.createFolder(events[0], studio.createFolder(events[1]));
    studio.select(folder);
    assert.equal(studio.isEnabled(), true);
    studio.select(folder, events[1]);
    assert.equal(studio.run(), "Sonotrace changed 2 of 2 selected events.");
    assert.deepEqual(events.map((event) => findEqs(event).length), [1, 1, 0]);
});

test("a 2D event is reported and not modified", () => {
    const studio = openStudio();
    const { event, lines } = prepareEvent(studio, ["MixerBusFader"]);
    assert.deepEqual(lines, [
        "Sonotrace changed 0 of 1 selected events.",
        "Skipped 2D events, which are not bound automatically: 1.",
    ]);
    assert.deepEqual([event.usedPresets, listEntities(event)], [[], ["MixerBusFader"]]);
});
