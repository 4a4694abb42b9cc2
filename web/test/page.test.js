import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { distance, exported, seek, state, withPage } from "./browser.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });

test("the camera is the game's, within a centimetre and a tenth of a degree", (t) =>
  withPage("watch.html", {}, async (page) => {
    const frames = readFileSync(exported("camera.log"), "utf8").split("\n").slice(0, -1).map(JSON.parse);
    // Before that, the game blends in from its own camera.
    const later = frames.filter(([time]) => time > 1.5 && time < 19.9);
    assert.ok(later.length >= 20);
    const worst = [0, 0];
    for (let index = 0; index < 20; index++) {
      const [time, ...numbers] = later[Math.floor((index * later.length) / 20)];
      const [{ eye, turn, fov }, theirs] = [await seek(page, time), numbers.slice(3, 7)];
      const chord = Math.min(
        distance(turn, theirs),
        distance(
          turn.map((it) => -it),
          theirs,
        ),
      );
      const [metres, degrees] = [distance(eye, numbers), (2 * chord * 180) / Math.PI];
      assert.ok(metres < 0.01 && degrees < 0.1, `at ${time} s: ${metres} m, ${degrees} degrees`);
      assert.ok(Math.abs(fov - (numbers[7] * 180) / Math.PI) < 0.1, `at ${time} s: ${fov}`);
      Object.assign(worst, [Math.max(worst[0], metres), Math.max(worst[1], degrees)]);
    }
    t.diagnostic(`at worst ${worst[0]} m and ${worst[1]} degrees`);
  }));

for (const [name, folder, fps, frames] of [
  ["watch", "native", 1, [2, 6, 13, 18]],
  ["rigged", "rigged", 10, [0, 9, 15]],
  ["sky", "sky", 10, [2, 7, 12, 17, 19, 22]],
]) {
  test(`the picture of ${name} is the game's`, (t) =>
    withPage(`${name}.html`, {}, async (page) => {
      await page.addStyleTag({ content: "#start { display: none }" });
      for (const frame of frames) {
        const [ours, theirs] = [
          `${name}_${frame}.png`,
          `${folder}/frame_${String(frame).padStart(5, "0")}.png`,
        ].map(exported);
        await seek(page, frame / fps);
        await page.locator("#frame").screenshot({ path: ours });
        // The game's frame has the letterbox's bars.
        const crop = name === "watch" ? ["-shave", "0x20"] : [];
        const small = (file, ...first) =>
          execFileSync("convert", [file, ...first, "-resize", "32x16!", "-depth", "8", "rgb:-"]);
        const [a, b] = [small(ours), small(theirs, ...crop)];
        const difference = a.reduce((sum, value, index) => sum + Math.abs(value - b[index]), 0) / a.length;
        t.diagnostic(`frame ${frame} differs by ${difference.toFixed(1)} of 255`);
        assert.ok(difference < 12, `frame ${frame} differs by ${difference}`);
      }
    }));
}

test("every control works with the mouse", () =>
  withPage("watch.html", {}, async (page) => {
    await button(page, "Watch").click();
    await page.waitForFunction(() => window.cutscene.playhead.position > 0.5);
    await page.getByLabel("Speed").selectOption("0.25");
    assert.equal((await state(page)).speeds.at(-1), 0.25);
    await button(page, "Pause").click();
    const paused = await state(page);
    assert.deepEqual(
      [paused.isPlaying, paused.speeds, (await state(page)).position],
      [false, [], paused.position],
    );
    await page.getByLabel("Speed").selectOption("1");

    await page.getByLabel("Volume").fill("0.5");
    assert.equal((await state(page)).volume, 0.5);
    await button(page, "Mute").click();
    assert.equal((await state(page)).volume, 0);
    await button(page, "On the guard").click();
    assert.equal((await state(page)).position, 11.5);
    assert.match((await seek(page, 6)).words, /^Guard Halt! Who goes there\?$/);
    await page.getByLabel("Language").selectOption("fr");
    assert.match((await state(page)).words, /Qui va là/);
    await button(page, "Captions").click();
    assert.equal((await state(page)).words, "");

    const directed = await state(page);
    await page.mouse.move(300, 150);
    await page.mouse.down();
    await page.mouse.move(380, 160);
    await page.mouse.up();
    assert.ok(distance((await state(page)).eye, directed.eye) > 1);
    await button(page, "Director's view").click();
    assert.deepEqual((await state(page)).eye, directed.eye);

    await seek(page, 19.9);
    await button(page, "Play").click();
    await page.waitForFunction(() => window.cutscene.playhead.position >= 20);
    assert.equal((await state(page)).position, 20);
    assert.equal(await button(page, "The keeper").count(), 1);
    await button(page, "2. Monter la garde").click();
    await button(page, "The guard agrees").waitFor();
    await button(page, "Pause").click();
    assert.deepEqual([(await state(page)).duration, await button(page, "The keeper").count()], [31, 0]);
    await seek(page, 27);
    const dissolve = await page.evaluate(() => window.cutscene.picture.blending.uniforms.dissolve.value);
    assert.ok(Math.abs(dissolve - 0.5) < 0.1);

    await button(page, "Full screen").click();
    await page.waitForFunction(() => document.fullscreenElement);
  }));

test("a longer translation holds the film until it has been said", () =>
  withPage("watch.html", {}, async (page) => {
    const secsToPass = (language) =>
      page.evaluate((language) => {
        const { playhead } = Object.assign(window.cutscene, { language });
        let steps = 0;
        for (playhead.seek(11); playhead.position < 17; steps++) playhead.advance(0.02);
        return steps * 0.02;
      }, language);
    const [written, french] = [await secsToPass(""), await secsToPass("fr")];
    assert.ok(written < 6.05 && french > 6.3 && french < 9, `${written} and ${french}`);
  }));

test("it works by keyboard", () =>
  withPage("watch.html", {}, async (page) => {
    const after = async (key) => {
      await page.keyboard.press(key);
      return state(page);
    };
    for (const [key, position] of [
      ["ArrowRight", 2],
      ["PageDown", 8],
      ["ArrowLeft", 6],
      ["End", 32],
      ["PageUp", 28],
      ["Home", 0],
    ]) {
      assert.equal((await after(key)).position, position, key);
    }
    const directed = await state(page);
    assert.ok(distance((await after("Shift+ArrowLeft")).eye, directed.eye) > 0.1);
    assert.deepEqual((await after("d")).eye, directed.eye);
    assert.deepEqual(
      [(await after("Space")).isPlaying, (await after("k")).isPlaying, (await after("m")).volume],
      [true, false, 0],
    );
    await seek(page, 19);
    assert.equal((await after("2")).duration, 31);
  }));

test("it fits a phone, and works by touch", () =>
  withPage(
    "watch.html",
    { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
    async (page) => {
      await button(page, "The torch").tap();
      const directed = await seek(page, 19);
      await page.screenshot({ path: exported("phone.png") });
      for (const control of await page.locator("button:visible, input, select").all()) {
        const { x, y, width, height } = await control.boundingBox();
        assert.ok(
          x >= 0 && x + width <= 360 && y >= 0 && y + height <= 640,
          await control.evaluate((it) => it.outerHTML),
        );
      }
      const screen = await page.context().newCDPSession(page);
      const { y } = await page.locator("#frame").boundingBox();
      for (const [type, x] of [["touchStart", 20], ["touchMove", 60], ["touchMove", 100], ["touchEnd"]]) {
        await screen.send("Input.dispatchTouchEvent", { type, touchPoints: x ? [{ x, y: y + 20 }] : [] });
      }
      assert.ok(distance((await state(page)).eye, directed.eye) > 1);
      await button(page, "Director's view").tap();
      await button(page, "1. Open the gate").tap();
      assert.ok((await state(page)).isPlaying);
    },
  ));

test("names and captions stay text", () =>
  withPage("markup.html", {}, async (page) => {
    assert.equal(await page.title(), "</script><img src=x onerror=alert(1)> @@script@@");
    const { words } = await seek(page, 1);
    assert.ok(words.includes("&amp; </style>") && words.includes("<i>Hi</i>"), words);
    await button(page, '<b>"shot"</b>').waitFor();
    await button(page, "1. <a href=//x>go</a>").waitFor();
    await page.getByLabel("Language").selectOption('x"><u>');
    assert.match((await state(page)).words, /<u>Ho<\/u>/);
    assert.equal(await page.locator("img, b, i, u, a").count(), 0);
  }));

test("without WebGL it says so", () =>
  withPage("markup.html", { flags: ["--disable-3d-apis"] }, async (page) => {
    assert.match(await page.locator("#message").innerText(), /WebGL/);
  }));

test("the intro is under 3 MB with its sound", () =>
  withPage("intro.html", {}, async (page) => {
    assert.ok(statSync(exported("intro.html")).size < 3e6);
    await seek(page, 5);
    await button(page, "Play").click();
    assert.ok((await state(page)).speeds.length > 0);
  }));
