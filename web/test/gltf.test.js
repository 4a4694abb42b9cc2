import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import validator from "gltf-validator";
import { exported } from "./browser.js";

for (const name of ["watch.glb", "rigged.glb", "rigged_hidden.glb"]) {
  test(`${name} passes Khronos's validator`, async () => {
    const { issues, info } = await validator.validateBytes(new Uint8Array(readFileSync(exported(name))));
    assert.deepEqual(
      issues.messages.filter((it) => it.severity === 0),
      [],
    );
    assert.equal(info.animationCount, 1);
  });
}
