import assert from "node:assert/strict";
import { test } from "node:test";

import {
  createCapturePage,
  createScenePage,
  getMarker,
  getReadout,
  getText,
  measureCoverage,
  openPage,
  seekTo,
  waitForRedraw,
} from "./browser.mjs";
import { WALL_WITH_DOORWAY, createBox, createDoor, createPartition, createRoomScene } from "./scenes.mjs";

const createEmitter = (name, position, fields = "") =>
  `{ name = ${JSON.stringify(name)}, position = [${position}]${fields && `, ${fields}`} }`;

const roomPage = createScenePage(
  "room",
  createRoomScene(
    [...WALL_WITH_DOORWAY, createDoor("door")],
    `door = [{ object = "gate", open = [[0.3, 1], [0.35, 0], [0.65, 0], [0.7, 1]] }]`,
    [
      createEmitter("radio", [4, 1, 1.5]),
      createEmitter("bell", [9, 3, 1.5], "start = 0.4, stop = 0.8"),
      createEmitter("whisper", [10, 1, 1.5], "max_distance = 1"),
      createEmitter("distant", [300, 300, 1.5]),
    ],
  ),
);

test("the path length plot has a gap where there is no path", async () => {
  for (const pageName of [roomPage, createCapturePage("room")]) {
    await openPage(pageName, async (page) => {
      assert.equal(await getReadout(page, /^path/), "6.5");
      await seekTo(page, 0.55);
      assert.equal(await getReadout(page, /^path/), "–");
      assert.equal(await getReadout(page, /^direct/), "4.0");
      const hasPathLine = await page
        .locator("figure", { hasText: "Length" })
        .locator("canvas")
        .evaluate((canvas) =>
          [0.2, 0.6, 0.95].map((fraction) => {
            const { data } = canvas
              .getContext("2d")
              .getImageData(28 + fraction * (canvas.width - 29), 0, 1, canvas.height);
            // Only the path's series is orange.
            return data.some((red, i) => i % 4 === 0 && red > data[i + 2] + 100);
          }),
        );
      assert.deepEqual(hasPathLine, [true, false, true]);
    });
  }
});

test("culled and stopped emitters are drawn as silent", async () => {
  const SILENT_COLOUR = "rgb(255, 255, 255)";
  const isDrawnSilent = async (page, name) =>
    SILENT_COLOUR ===
    (await getMarker(page, name).evaluate((marker) => getComputedStyle(marker, "::after").backgroundColor));
  await openPage(roomPage, async (page) => {
    await getMarker(page, "whisper").click();
    assert.equal(await getText(page, "reason"), "culled: out of range");
    assert.ok(await isDrawnSilent(page, "whisper"));
    await getMarker(page, "bell").click();
    for (const [seconds, isStopped] of [
      [0, true],
      [0.5, false],
      [0.9, true],
    ]) {
      await seekTo(page, seconds);
      assert.equal(await isDrawnSilent(page, "bell"), isStopped);
      assert.equal(await getText(page, "reason"), `${isStopped ? "stopped; " : ""}line of sight, 2.2 m away`);
    }
  });
  await openPage(createCapturePage("room", "--until", "0"), async (page) => {
    assert.ok(await isDrawnSilent(page, "emitter 4"));
    assert.ok(!(await isDrawnSilent(page, "emitter 2")));
  });
});

test("the default cut keeps the wall that the path bends over", async () => {
  const scene = `version = 1
up = "z"
box = [${createBox("wall", [-0.1, -30, -20], [0.1, 30, 6])}]
walk = [{ position = [-3, 0, 1.5] }]
emitter = [${createEmitter("radio", [3, 0, 1.5])}]`;
  await openPage(createScenePage("tall-wall", scene, "--until", "0"), async (page) => {
    // 2·√(2.9² + 4.5²) + 0.2 = 10.9 m.
    assert.match(await getText(page, "reason"), /path of 11 m/);
    const defaultCoverage = await measureCoverage(page);
    await page.locator("#cut").fill("30");
    assert.equal(await measureCoverage(page), defaultCoverage);
    await page.locator("#cut").fill("-2");
    assert.ok((await measureCoverage(page)) < defaultCoverage);
  });
});

test("Tab does not scroll the view to an off-screen marker", () =>
  openPage(roomPage, async (page) => {
    const expectedBounds = await page.locator("#overlay").boundingBox();
    const focusedNames = [];
    for (let index = 0; index < 8; index++) {
      await page.keyboard.press("Tab");
      focusedNames.push(await page.evaluate(() => document.activeElement.ariaLabel));
      assert.deepEqual(await page.locator("#overlay").boundingBox(), expectedBounds);
    }
    assert.deepEqual(focusedNames.filter(Boolean), ["listener", "radio", "bell", "whisper"]);
  }));

test("clicking a label selects its emitter", () =>
  openPage(roomPage, async (page) => {
    const { x, y, width, height } = await getMarker(page, "bell").getByText("bell").boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    assert.equal(await page.locator("#emitter").inputValue(), "2");
  }));

test("a drag stays with the plot in which it started", () =>
  openPage(roomPage, async (page) => {
    const [first, second] = await Promise.all(
      [0, 1].map((i) => page.locator("figure canvas").nth(i).boundingBox()),
    );
    const drag = async (startX, startY, endX) => {
      await page.mouse.move(startX, startY);
      await page.mouse.down();
      await page.mouse.move(endX, second.y + 30, { steps: 3 });
      await page.mouse.up();
    };
    await drag(first.x + 60, first.y + 30, second.x + 60);
    assert.equal(await getText(page, "time"), "1.00 s");
    await drag(1390, 500, second.x + 60);
    assert.equal(await getText(page, "time"), "1.00 s", "a drag from elsewhere does not seek");
  }));

test("long and duplicate names have distinct, unclipped labels", async () => {
  const [prefix, suffix] = ["Level_03/Basement/BoilerRoom/Ambience/", "/AudioSource_Loop_Spatialised"];
  const names = [
    "fan",
    "fan",
    "fan (2)",
    "listener",
    `${prefix}Pipe_A`,
    `${prefix}Pipe_B`,
    `${prefix}Left${suffix}`,
    `${prefix}Right${suffix}`,
  ];
  const emitters = names.map((name, index) => createEmitter(name, [7, 0.5 + 0.5 * index, 1.5]));
  await openPage(
    createScenePage("names", createRoomScene([], "", emitters), "--until", "0"),
    async (page) => {
      const options = await page.locator("#emitter option").allTextContents();
      assert.deepEqual(options.slice(0, 4), ["fan", "fan (3)", "fan (2)", "listener (2)"]);
      ["Pipe_A", "Pipe_B", "Left", "Right"].forEach((part, index) => {
        assert.ok(options[4 + index].includes(part) && options[4 + index].length < 40, options[4 + index]);
      });
      const labels = page.locator("#markers .emitter bdi");
      assert.deepEqual(await labels.allTextContents(), options);
      assert.ok(
        await labels.evaluateAll((all) => all.every((label) => label.scrollWidth <= label.clientWidth)),
      );
      await page.locator("#emitter").selectOption({ index: 7 });
      assert.ok((await getText(page, "positions")).includes(names[7]));
    },
  );
});

test("right-to-left names do not reorder the reason", async () => {
  // The second name ends any enclosing isolate and then overrides the direction.
  for (const [index, name] of ["קיר", "a\u2069\u202eb"].entries()) {
    const scene = createRoomScene(createPartition(name, 6, 0.2));
    await openPage(createScenePage(`bidi-${index}`, scene, "--until", "0"), async (page) => {
      assert.equal(await getText(page, "reason"), `${name}, 64 dB; no path found`);
      const positions = await page.locator("#reason").evaluate((reason) => {
        const walker = document.createTreeWalker(reason, NodeFilter.SHOW_TEXT);
        const lefts = [];
        while (walker.nextNode()) {
          for (let offset = 0; offset < walker.currentNode.length; offset++) {
            const range = new Range();
            range.setStart(walker.currentNode, offset);
            range.setEnd(walker.currentNode, offset + 1);
            lefts.push(range.getBoundingClientRect().left);
          }
        }
        return lefts;
      });
      const ordered = [Math.max(...positions.slice(0, name.length)), ...positions.slice(name.length)];
      assert.deepEqual(
        ordered,
        ordered.toSorted((a, b) => a - b),
      );
    });
  }
});

test("the walk's notes are on the timeline, and seek to their times", async () => {
  const notes = [
    [0, "start"],
    [0.52, "<b>the door swings</b>"],
    [0.53, "the door is shut"],
    [1, "beside the radio"],
  ];
  const scene = `version = 1
walk = [${notes.map(([time, note]) => `{ time = ${time}, position = [0, 0, 0], note = "${note}" }`)}]
box = [${createBox("floor", [-1, -2, -1], [1, -1, 1])}]
emitter = [${createEmitter("radio", [1, 0, 0])}]`;
  await openPage(createScenePage("notes", scene), async (page) => {
    const track = await page.locator("#timeline").boundingBox();
    for (const [time, note] of notes) {
      const label = page.locator("#notes").getByText(note);
      // This fails if another label covers it.
      await label.click();
      await waitForRedraw(page);
      assert.equal(await getText(page, "time"), `${time.toFixed(2)} s`);
      assert.equal(await page.locator("#notes [aria-current=true]").textContent(), note);
      const { x, width } = await label.boundingBox();
      assert.ok(x >= track.x && x + width <= track.x + track.width, note);
      const tick = await page.locator("#notes [aria-current=true]").boundingBox();
      assert.ok(Math.abs((tick.x - track.x) / track.width - time) < 0.05, note);
    }
  });
  await openPage(createScenePage("notes", scene, "--from", "0.6"), async (page) =>
    assert.deepEqual(await page.locator("#notes button").allTextContents(), ["beside the radio"]),
  );
});
