// Opens the pages that `.ci/page.sh` exports, from disk, in headless Chromium.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const exported = (name) => join(process.env.EXPORTS, name);

/** Runs `use` on the page, and fails if that asks for any address or logs an error. */
export async function withPage(name, { flags = ["--enable-unsafe-swiftshader"], ...context }, use) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: flags,
  });
  try {
    // Without a GPU every pixel counts.
    const screen = { viewport: { width: 720, height: 400 }, deviceScaleFactor: 0.5 };
    const page = await browser.newPage({ ...screen, ...context });
    const [url, faults] = [pathToFileURL(exported(name)).href, []];
    page.setDefaultTimeout(120_000);
    page.on(
      "request",
      (request) => request.url().split("#")[0] === url || faults.push(`asked for ${request.url()}`),
    );
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    await page.goto(url);
    await page.locator("#message", { hasText: "Loading" }).waitFor({ state: "hidden" });
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

/** The player's state, once the next frame is drawn. */
export function state(page) {
  return page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    const { playhead, picture, isPlaying, soundtrack } = window.cutscene;
    const camera = picture.look.isActive ? picture.look.camera : picture.lens;
    return {
      isPlaying,
      position: playhead.position,
      duration: playhead.duration,
      eye: camera.position.toArray(),
      turn: camera.quaternion.toArray(),
      fov: camera.fov,
      volume: soundtrack.volume,
      speeds: [...soundtrack.playing.values()].map(({ source }) => source.playbackRate.value),
      words: document.getElementById("captions").innerText.replace(/\s+/g, " ").trim(),
    };
  });
}

export async function seek(page, secs) {
  await page.getByLabel("Time").fill(String(Number(secs.toFixed(5))));
  return state(page);
}

export const distance = (a, b) => Math.hypot(...a.map((number, index) => number - b[index]));
