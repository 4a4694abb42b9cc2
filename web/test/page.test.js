import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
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
    withPage(`${name}.html`, { deviceScaleFactor: 1 }, async (page) => {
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

test("the address keeps the time, the answers and the language", () =>
  withPage("watch.html", { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    await page.getByLabel("Language").selectOption("fr");
    await seek(page, 19);
    await button(page, "2. Monter la garde").click();
    await button(page, "Pause").click();
    const there = await seek(page, 21);
    await button(page, "Copy link").click();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(link, /#t=21&answers=2&language=fr$/);
    await page.waitForFunction((link) => location.href === link, link);
    await page.reload();
    await page.waitForFunction(() => window.cutscene);
    assert.deepEqual(await state(page), there);
    await page.evaluate(() => Object.assign(location, { hash: "#t=6&answers=9.x" }));
    await page.waitForFunction(() => window.cutscene.playhead.position === 6);
    assert.deepEqual(
      [(await state(page)).words, (await state(page)).duration],
      ["Guard Halt! Who goes there?", 32],
    );
    assert.equal(await page.locator("#frame-number").innerText(), "frame 180");
  }));

test("shortcuts outlast a menu and a click, and a held slider holds the film", () =>
  withPage("watch.html", {}, async (page) => {
    await page.getByLabel("Speed").focus();
    await page.keyboard.press("ArrowRight");
    assert.deepEqual([(await state(page)).position, await page.getByLabel("Speed").inputValue()], [2, "1"]);
    await button(page, "Mute").click();
    await page.keyboard.press("Space");
    assert.deepEqual([(await state(page)).isPlaying, (await state(page)).volume], [true, 0]);
    const { x, y, width, height } = await page.getByLabel("Time").boundingBox();
    await page.mouse.move(x + width / 4, y + height / 2);
    await page.mouse.down();
    const { position } = await state(page);
    await state(page);
    assert.equal((await state(page)).position, position);
    await page.mouse.up();
    await page.waitForFunction((held) => window.cutscene.playhead.position > held, position);
  }));

test("a choice is marked, stops a step, takes the focus, and leaves its own shot lit", () =>
  withPage("watch.html", {}, async (page) => {
    const lit = () => page.locator("#shots [aria-current=true]").getAttribute("title");
    await seek(page, 19.5);
    const asking = await lit();
    await seek(page, 17);
    for (const key of ["ArrowRight", "ArrowRight", ".", "PageDown"]) await page.keyboard.press(key);
    assert.deepEqual([(await state(page)).position, await lit()], [20, asking]);
    assert.equal(await page.locator(":focus").innerText(), "1. Open the gate");
    await seek(page, 3);
    await button(page, "Choice").click();
    await button(page, "1. Open the gate").waitFor();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    assert.equal((await state(page)).duration, 31);
  }));

test("a tap leaves the view with the director, and a drag stays above the ground", () =>
  withPage("watch.html", {}, async (page) => {
    const directed = await seek(page, 6);
    const drag = async (pixels) => {
      await page.mouse.move(300, 200);
      await page.mouse.down();
      await page.mouse.move(300, 200 - pixels, { steps: 2 });
      await page.mouse.up();
      return state(page);
    };
    assert.deepEqual((await drag(2)).eye, directed.eye);
    const { eye } = await drag(60);
    assert.ok(eye[1] > 0.1 && eye[1] < directed.eye[1], `${eye}`);
  }));

test("on a phone the shot is named, names can be read, and the controls make way", () =>
  withPage(
    "watch.html",
    { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
    async (page) => {
      await seek(page, 12);
      assert.equal(await page.locator("#shot-name:visible").innerText(), "On the guard");
      await seek(page, 6);
      assert.equal(await page.locator(".speaker").evaluate((it) => getComputedStyle(it).fontSize), "12px");
      await button(page, "Play").tap();
      await page.locator("#controls").waitFor({ state: "hidden" });
      await page.touchscreen.tap(180, 100);
      await page.locator("#controls").waitFor();
    },
  ));

const DATA = /<script class="data"[^>]*>([^<]*)<\/script>/g;

function sceneOf(name) {
  const parts = [...readFileSync(exported(name), "utf8").matchAll(DATA)];
  return gunzipSync(Buffer.concat(parts.map(([, text]) => Buffer.from(text, "base64"))));
}

test("a file that was cut short says so", async () => {
  const whole = readFileSync(exported("markup.html"));
  for (const length of [20_000, whole.length - 1000]) {
    writeFileSync(exported("cut.html"), whole.subarray(0, length));
    await withPage("cut.html", {}, async (page) =>
      assert.match(await page.locator("#message").innerText(), /incomplete/),
    );
  }
});

test("a page holds only the part of a sound that is played", () => {
  const scene = sceneOf("markup.html");
  const { extras, bufferViews } = JSON.parse(scene.subarray(20, 20 + scene.readUInt32LE(12)));
  const [{ files, offset }] = extras.film.sounds;
  const wav = scene.subarray(28 + scene.readUInt32LE(12) + bufferViews[files[""]].byteOffset);
  const secs = wav.readUInt32LE(40) / wav.readUInt32LE(28);
  assert.ok(offset === 0 && Math.abs(secs - 1.1) < 0.01, `${secs} s from ${offset}`);
});

test("a page near its limit opens", () => {
  const scene = Buffer.concat([sceneOf("markup.html"), randomBytes(250 << 20)]);
  const [packed, parts] = [gzipSync(scene, { level: 0 }), []];
  for (let at = 0; at < packed.length; at += 3 << 20)
    parts.push(
      `<script class="data" type="application/octet-stream">${packed.toString("base64", at, at + (3 << 20))}</script>`,
    );
  writeFileSync(
    exported("large.html"),
    readFileSync(exported("markup.html"), "utf8").replace(DATA, () => parts.join("")),
  );
  return withPage("large.html", {}, async (page) => assert.match((await seek(page, 1)).words, /Hi/));
});

test("a viewer's notes are kept by their lines, outlast the tab, and are saved as a file", () =>
  withPage("watch.html", {}, async (page) => {
    const line = await page.evaluate(() => window.cutscene.film.captions.find((it) => it.line));
    await seek(page, (line.start + line.end) / 2);
    await page.keyboard.press("n");
    await page.keyboard.type("keep <b>calm</b>, fm");
    await page.keyboard.press("Enter");
    assert.equal((await state(page)).isPlaying, false);
    await page.reload();
    await button(page, "Notes").click();
    assert.equal(await page.locator("#note-list span").innerText(), "keep <b>calm</b>, fm");
    await page.screenshot({ path: exported("notes.png") });
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save notes").click()]);
    assert.match(download.suggestedFilename(), /\.notes\.json$/);
    await download.saveAs(exported("watch.notes.json"));
    const { notes } = JSON.parse(readFileSync(exported("watch.notes.json"), "utf8"));
    assert.deepEqual(
      notes.map((it) => [it.text, it.line.text, it.line.speaker, it.line.share.toFixed(2)]),
      [["keep <b>calm</b>, fm", line.line.text, line.line.speaker, "0.50"]],
    );
  }));
