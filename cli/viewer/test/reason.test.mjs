import assert from "node:assert/strict";
import { test } from "node:test";

import {
  createCapturePage,
  createScenePage,
  getReadout,
  getText,
  openPage,
  runSono,
  seekTo,
} from "./browser.mjs";
import { WALL_WITH_DOORWAY, createBox, createDoor, createPartition, createRoomScene } from "./scenes.mjs";

/** Compares the reason at the start of a scene with `expected`. */
function assertReason(name, scene, expected) {
  return openPage(createScenePage(name, scene, "--until", "0"), async (page) =>
    assert.equal(await getText(page, "reason"), expected),
  );
}

const DOOR_MOTIONS = {
  "opens later": "slide = [0, 1.1, 0], open = [[0.4, 0], [0.6, 1]]",
  "disappears later": "open = [[0.4, 0], [0.6, 1]]",
  "shuts later": "slide = [0, 1.1, 0], open = [[0.4, 1], [0.6, 0]]",
  "appears later": "open = [[0.4, 1], [0.6, 0]]",
};
for (const [description, motion] of Object.entries(DOOR_MOTIONS)) {
  test(`a door that ${description} is named in a scene and in a capture`, async () => {
    const name = description.replace(" ", "-");
    const [shutSeconds, openSeconds] = /^(opens|disappears)/.test(name) ? [0, 0.9] : [0.9, 0];
    const scene = createRoomScene(
      [...WALL_WITH_DOORWAY, createDoor("steel")],
      `door = [{ object = "gate", ${motion} }]`,
    );
    for (const [pageName, wall, door] of [
      [createScenePage(name, scene), "wall", "shut gate"],
      [createCapturePage(name), "geometry 1", "geometry 3"],
    ]) {
      await openPage(pageName, async (page) => {
        await seekTo(page, openSeconds);
        assert.equal(await getText(page, "reason"), `${wall}, 64 dB; path of 6.5 m with 2 bends`);
        await seekTo(page, shutSeconds);
        assert.equal(
          await getText(page, "reason"),
          `${wall}, 64 dB; no path found; ${door} blocks a path of 6.5 m`,
        );
      });
    }
    const output = runSono("replay", `${name}.sonocap`, "--quick", "--until", String(shutSeconds));
    assert.match(output, /geometry 3 blocks a path of 6\.5 m/);
  });
}

test("a door that never moves is recognised by its material", async () => {
  const scene = createRoomScene([...WALL_WITH_DOORWAY, createDoor("door")]);
  await assertReason("material", scene, "wall, 64 dB; no path found; gate blocks a path of 6.5 m");
  await openPage(createCapturePage("material", "--until", "0"), async (page) =>
    assert.match(await getText(page, "reason"), /; geometry 3 blocks a path of 6\.5 m$/),
  );
});

test("a door is named when it leaves a longer path", () => {
  const wall = createPartition("wall", 6, 0.2, [
    [3.5, 4.5],
    [9, 10],
  ]);
  // 2·√(1.9² + 8²) + 0.2 = 16.6 m.
  const expected = "wall, 64 dB; path of 17 m with 2 bends; gate blocks a path of 6.5 m";
  return assertReason("detour", createRoomScene([...wall, createDoor("door")]), expected);
});

test("a door that is thicker than its wall is named", () => {
  const wall = createPartition("wall", 6, 0.002, [[3.5, 4.5]]);
  // 3.6 kg/m² gives 20·log₁₀(1 + 3600 / 224) = 24.6 dB, and 2·√(2² + 2.5²) = 6.4 m.
  const expected = "wall, 25 dB; no path found; gate blocks a path of 6.4 m";
  return assertReason("thin-wall", createRoomScene([...wall, createDoor("door")]), expected);
});

test("a door that is not the cause is not named", async () => {
  const leaf = createBox("leaf", [6.9, 1.9, 0], [7.2, 2.6, 3], "door");
  const scene = createRoomScene([...WALL_WITH_DOORWAY, createDoor("door"), leaf]);
  await assertReason("passable", scene, "wall, 64 dB; no path found; gate blocks a path of 6.5 m");
  const sealed = createRoomScene([...createPartition("wall", 6, 0.2), leaf]);
  await assertReason("sealed", sealed, "wall, 64 dB; no path found");
});

test("two doors in series are both named, with distinct names", () => {
  const secondDoor = createBox("gate", [5.9, 3.5, 0], [5.94, 4.5, 3], "door");
  const scene = createRoomScene([...WALL_WITH_DOORWAY, createDoor("door"), secondDoor]);
  return assertReason("series", scene, "wall, 64 dB; no path found; gate and gate (2) block a path of 6.5 m");
});

test("an emitter without path search says so", () => {
  const emitter = `{ name = "radio", position = [4, 1, 1.5], calculate_obstruction = false }`;
  const scene = createRoomScene(WALL_WITH_DOORWAY, "", [emitter]);
  return assertReason("no-search", scene, "wall, 64 dB; calculate_obstruction is off");
});

const LOSS_CASES = [
  [1, 0.5, "wall, 32 dB (64 dB × loss_scale 0.5)", -32],
  [2, 1, "wall and wall (2), 120 dB (the cap)", -80],
  [2, 0.25, "wall and wall (2), 30 dB (the cap of 120 dB × loss_scale 0.25)", -30],
  [4, 0.5, "4 walls, chiefly wall, 60 dB in total (the cap of 120 dB × loss_scale 0.5)", -60],
];
for (const [wallCount, lossScale, expectedWalls, expectedGainDb] of LOSS_CASES) {
  test(`the reason agrees with the gain for ${wallCount} walls at loss_scale ${lossScale}`, async () => {
    const name = `loss-${wallCount}-${100 * lossScale}`;
    const walls = [7, 6.5, 6, 5.5]
      .slice(0, wallCount)
      .flatMap((x) => createPartition("wall", x, x === 7 ? 0.2 : 0.18));
    const scene = createRoomScene(walls, `world = { loss_scale = ${lossScale} }`);
    await assertReason(name, scene, `${expectedWalls}; no path found`);
    await openPage(createCapturePage(name, "--until", "0"), async (page) => {
      const expected = expectedWalls.replace("wall (2)", "geometry 2").replace(/wall\b/, "geometry 1");
      assert.equal(await getText(page, "reason"), `${expected}; no path found`);
      assert.equal(Math.round(await getReadout(page, /^Mid/)), expectedGainDb);
    });
  });
}
