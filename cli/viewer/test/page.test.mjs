import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  measureCoverage,
  waitForRedraw,
  outputDirectory,
  getMarker,
  getReadout,
  getText,
  countOverlayPixels,
  repositoryRoot,
  runSono,
  seekTo,
  openPage,
} from "./browser.mjs";

// A 40 m wall of brick at x = 0 that ends at y = 0, with a door in it that slides up from 1 s to 2 s.
const createYard = (door, brick, sound) => `version = 1
up = "z"
box = [
  { name = "ground", min = [-20, -40, -1], max = [20, 20, 0], material = "grass" },
  { name = "wall", min = [-0.055, -40, 0], max = [0.055, -4.5, 30], material = ${JSON.stringify(brick)} },
  { name = ${JSON.stringify(door)}, min = [-0.02, -4.5, 0], max = [0.02, 0, 30], material = "door" },
]
walk = [{ time = 0, position = [-3, -4, 1.5] }, { time = 3, position = [-3, -4, 1.5] }]
materials = { ${JSON.stringify(brick)} = "brick" }
door = [{ object = ${JSON.stringify(door)}, slide = [0, 0, 10], open = [[1, 0], [2, 1]] }]
emitter = [
  { name = "bird", position = [-6, 0, 1.5] },
  { name = ${JSON.stringify(sound)}, position = [3, -4, 1.5] },
  { name = "pump", position = [3, -12, 1.5] },
]
`;

// 4 cm of door is 12 kg/m², which the mass law puts at 20·log₁₀(12 × 1000) − 47 = 34.6 dB. The path around its edge is
// two sides of 5 m.
const DOOR_REASON = "35 dB; path of 10 m with";

test("selecting an emitter or a time updates the explanation", async () => {
  writeFileSync(join(outputDirectory, "yard.toml"), createYard("door", "red", "radio"));
  runSono("view", "yard.toml", "--out", "yard.html");
  await openPage("yard.html", async (page) => {
    assert.equal(await getText(page, "reason"), "line of sight, 5.0 m away");
    assert.ok((await measureCoverage(page)) > 0.5);
    assert.equal(await countOverlayPixels(page, "blocked"), 0);

    await getMarker(page, "radio").click();
    await waitForRedraw(page);
    assert.match(await getText(page, "reason"), new RegExp(`^shut door, ${DOOR_REASON} (1 bend|2 bends)$`));
    assert.deepEqual(await page.locator("#wall-rows td").allTextContents(), [
      "shut door",
      "door",
      "4 cm",
      "23/35/47",
    ]);
    assert.equal(await getReadout(page, "Occlusion"), "1.00");
    for (const layer of ["blocked", "path", "wall", "points"])
      assert.ok((await countOverlayPixels(page, layer)) > 10, layer);
    await page.locator("#show-points").uncheck();
    await waitForRedraw(page);
    assert.equal(await countOverlayPixels(page, "points"), 0);

    await seekTo(page, 2.5);
    assert.match(await getText(page, "time"), /^2\.5\d s$/);
    assert.equal(await getText(page, "reason"), "line of sight, 6.0 m away");
    assert.equal(await getReadout(page, "Occlusion"), "0.00");
    assert.ok(await page.locator("#walls").isHidden());

    await page.locator("#emitter").selectOption({ label: "pump" });
    assert.equal(await page.locator("#wall-rows td").nth(1).textContent(), "red (brick)");
  });
});

test("the page plays to the end, seeks from a plot, and orbits when dragged", async () => {
  await openPage("yard.html", async (page) => {
    await seekTo(page, 2.5);
    await page.locator("#play").click();
    await page.locator("#time", { hasText: "3.00 s" }).waitFor();
    assert.equal(await getText(page, "play"), "Play");
    await page.locator("figure canvas").first().click();
    assert.match(await getText(page, "time"), /^1\.[2-6]\d s$/);

    const before = await getMarker(page, "bird").boundingBox();
    await page.mouse.move(100, 300);
    await page.mouse.down();
    await page.mouse.move(250, 300, { steps: 2 });
    await page.mouse.up();
    await waitForRedraw(page);
    assert.notDeepEqual(await getMarker(page, "bird").boundingBox(), before);
  });
});

test("names are not parsed as markup", async () => {
  const [door, brick, sound] = [
    "</script><img src=x onerror=alert(1)>",
    "<!--<script> /*SCRIPT*/ &amp;",
    "<b>é\"'\u2028</b>$&",
  ];
  writeFileSync(join(outputDirectory, "<i>&.toml"), createYard(door, brick, sound));
  runSono("view", "<i>&.toml", "--until", "0", "--out", "names.html");
  await openPage("names.html", async (page) => {
    assert.equal(await page.title(), "<i>& · Sonotrace");
    await page.locator("#emitter").selectOption("2");
    assert.equal(await page.locator("#emitter option").nth(1).textContent(), sound);
    assert.ok((await getText(page, "reason")).startsWith(`shut ${door}, 35 dB`));
    await page.locator("#emitter").selectOption("3");
    assert.equal(await page.locator("#wall-rows td").nth(1).textContent(), `${brick} (brick)`);
    assert.equal(await page.locator("img, aside b, #markers b, h1 *").count(), 0);
  });
});

test("complete and truncated captures are shown", async () => {
  runSono("record", "yard.toml", "--out", "yard.sonocap");
  runSono("view", "yard.sonocap", "--out", "capture.html");
  await openPage("capture.html", async (page) => {
    await getMarker(page, "emitter 3").click();
    assert.ok((await getText(page, "reason")).startsWith(`geometry 3, ${DOOR_REASON}`));
    assert.deepEqual(await page.locator("#positions p").allTextContents(), [
      "listener 1 at -3, -4, 1.5",
      "emitter 3 at 3, -4, 1.5",
    ]);
    assert.ok((await measureCoverage(page)) > 0.5);
    await seekTo(page, 2.9);
    assert.equal(await getReadout(page, "Occlusion"), "0.00");
  });

  writeFileSync(
    join(outputDirectory, "cut.bin"),
    readFileSync(join(outputDirectory, "yard.sonocap")).subarray(0, -3),
  );
  runSono("view", "cut.bin", "--from", "2.9", "--out", "cut.html");
  await openPage("cut.html", async (page) =>
    assert.match(await getText(page, "notices"), /The file was cut short/),
  );
});

test("a version 1 capture shows its terrain and its destroyed emitter", async () => {
  runSono("view", join(repositoryRoot, "tests/debugging/version-1.sonocap"), "--out", "version-1.html");
  await openPage("version-1.html", async (page) => {
    // `tests/debugging/format.rs` recorded it with these settings.
    const expected = "geometry with no id, 30 dB (40 dB × loss_scale 0.75); calculate_obstruction is off";
    assert.equal(await getText(page, "reason"), expected);
    await page.locator("#emitter").selectOption("3");
    await seekTo(page, 0.75);
    assert.equal(await getText(page, "reason"), "This emitter does not exist at this time.");
    assert.equal(await getMarker(page, "emitter 3").count(), 0);
  });
});

test("the demo names its door at 14 s", async () => {
  assert.match(runSono("demo", "--out", "demo"), /Wrote demo.walk\.html/);
  await openPage("demo/walk.html", async (page) => {
    await seekTo(page, 14);
    // From the listener to the jamb at y = 3.5, through the 0.2 m wall and to the radio: 1.75 + 0.2 + 4.83 m.
    assert.equal(
      await getText(page, "reason"),
      "inner wall, 64 dB; no path found; shut door blocks a path of 6.8 m",
    );
    assert.ok((await countOverlayPixels(page, "path")) > 10, "the blocked path is waitForRedraw");
    await seekTo(page, 11);
    assert.equal(await getText(page, "reason"), "inner wall, 64 dB; path of 6.8 m with 2 bends");
    await seekTo(page, 14);
  });
});

const levelDirectory = process.env.SONO_LEVELS ?? join(repositoryRoot, "../shared/levels");
const LEVELS = {
  e1m1: "freedoom/e1m1.obj freedoom/e1m1_doors.obj --up z --emitters freedoom/e1m1_points.csv --listener 53.5,34,-3.2 --walk-to 52,32.5,-3.2",
  dungeon:
    "recast/dungeon.obj --listener 0,11.6,-20 --walk-to 2,11.6,-18 --emitter 0,11.6,-10 --emitter 20,11.6,0",
  musikverein:
    "halls/musikverein.obj --up z --listener 20,8,1.25 --walk-to 22.5,4,1.25 --emitter 36.5,8.5,2.5 --emitter 3,8,11",
};
for (const [name, line] of Object.entries(LEVELS)) {
  test(
    `${name} is recorded, replayed and shown`,
    { skip: !existsSync(levelDirectory) && "needs SONO_LEVELS" },
    async () => {
      const scene = line.split(" ").map((word) => (word.includes("/") ? join(levelDirectory, word) : word));
      runSono("record", ...scene, "--out", `${name}.sonocap`);
      assert.match(runSono("replay", "--quick", `${name}.sonocap`), /Settled results equal the live ones/);
      runSono("view", ...scene, "--until", "0.5", "--out", `${name}.html`);
      await openPage(`${name}.html`, async (page) => {
        await page.locator("#emitter").selectOption({ index: name === "e1m1" ? 20 : 1 });
        assert.ok((await measureCoverage(page)) > 0.1);
        assert.match(await getText(page, "reason"), /line of sight|dB/);
      });
    },
  );
}
