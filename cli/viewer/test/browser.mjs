// Runs `sono` and opens its pages in a Chromium that has no network.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const repositoryRoot = resolve(import.meta.dirname, "../../..");
export const outputDirectory = mkdtempSync(join(tmpdir(), "sono-viewer-"));

const candidatePaths = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium"));
const executablePath = process.env.CHROMIUM ?? candidatePaths.find(existsSync);
assert.ok(executablePath, "put chromium on the PATH, or set CHROMIUM");
const browser = await chromium.launch({
  executablePath,
  args: ["--enable-unsafe-swiftshader", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(outputDirectory, { recursive: true });
});

export function runSono(...commandArguments) {
  return execFileSync(process.env.SONO ?? join(repositoryRoot, "target/debug/sono"), commandArguments, {
    cwd: outputDirectory,
    encoding: "utf8",
  });
}

/** Writes `name`.toml, and returns the name of its page. */
export function createScenePage(name, scene, ...options) {
  writeFileSync(join(outputDirectory, `${name}.toml`), scene);
  runSono("view", `${name}.toml`, "--out", `${name}.html`, ...options);
  return `${name}.html`;
}

/** Records `name`.toml as `name`.sonocap, and returns the name of the capture's page. */
export function createCapturePage(name, ...options) {
  runSono("record", `${name}.toml`, "--out", `${name}.sonocap`);
  runSono("view", `${name}.sonocap`, "--out", `${name}-capture.html`, ...options);
  return `${name}-capture.html`;
}

export const getText = (page, id) => page.locator(`#${id}`).textContent();
export const getMarker = (page, name) => page.locator("#markers").getByRole("button", { name, exact: true });
export const getReadout = (page, label) =>
  page.locator("figcaption span", { hasText: label }).locator("data").textContent();

/** Fails on any other request and on any page error. Saves a screenshot in the directory SONO_SCREENSHOTS, if set. */
export async function openPage(name, runChecks) {
  const context = await browser.newContext({ offline: true, viewport: { width: 1400, height: 860 } });
  const page = await context.newPage();
  const url = pathToFileURL(join(outputDirectory, name)).href;
  const errors = [];
  page.on("request", (request) => request.url() === url || errors.push(request.url()));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  try {
    await page.goto(url);
    await waitForRedraw(page);
    assert.deepEqual(errors, []);
    await runChecks(page);
    await waitForRedraw(page);
    const screenshotDirectory = process.env.SONO_SCREENSHOTS;
    if (screenshotDirectory)
      await page.screenshot({ path: join(screenshotDirectory, `${name.replace(/\W/g, "-")}.png`) });
    assert.deepEqual(errors, []);
  } finally {
    await context.close();
  }
}

export function waitForRedraw(page) {
  return page.evaluate(
    () => new Promise((onDone) => requestAnimationFrame(() => requestAnimationFrame(onDone))),
  );
}

/** Moves the time slider to the first keyframe at or after `seconds`. */
export async function seekTo(page, seconds) {
  const keyframeIndex = await page.evaluate(`timeline.keyframes.findIndex(({ time }) => time >= ${seconds})`);
  await page.locator("#timeline").fill(String(keyframeIndex));
  await waitForRedraw(page);
}

/** Returns the fraction of the 3D view that the level covers. */
export function measureCoverage(page) {
  return page.evaluate(() => {
    dispatchEvent(new Event("resize"));
    // This runs after the page's own callback, and before the drawing buffer is cleared.
    return new Promise((onDone) =>
      requestAnimationFrame(() => {
        const gl = document.getElementById("level").getContext("webgl2");
        const pixels = new Uint8Array(4 * gl.canvas.width * gl.canvas.height);
        gl.readPixels(0, 0, gl.canvas.width, gl.canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        onDone(pixels.filter((value, i) => i % 4 === 3 && value > 0).length / (pixels.length / 4));
      }),
    );
  });
}

/** Counts the overlay's pixels that have the theme colour `name`. */
export function countOverlayPixels(page, name) {
  return page.evaluate((name) => {
    const hex = getComputedStyle(document.body).getPropertyValue(`--${name}`);
    const expected = [1, 3, 5].map((offset) => parseInt(hex.slice(offset, offset + 2), 16));
    const canvas = document.getElementById("overlay");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter(
      (alpha, i) =>
        i % 4 === 3 && alpha > 200 && expected.every((part, j) => Math.abs(data[i - 3 + j] - part) < 4),
    ).length;
  }, name);
}
