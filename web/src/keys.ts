// The keyboard's shortcuts.

import { byId } from "./dom";
import type { Player } from "./player";
import type { Strip } from "./strip";

/** Seconds for an arrow key, and radians for one with Shift. */
const [STEP, TURN] = [2, 0.15];

export class Keys {
  /** Only a control that was reached by Tab keeps Space and the arrows. One that was clicked does not. */
  private isTabbing = false;

  constructor(
    private readonly player: Player,
    private readonly strip: Strip,
  ) {
    addEventListener("pointerdown", () => Object.assign(this, { isTabbing: false }));
    addEventListener("keydown", (event) => this.onKey(event));
  }

  private onKey(event: KeyboardEvent): void {
    const focus = document.activeElement;
    const isArrow = event.key.startsWith("Arrow");
    const isSpace = event.key === " ";
    this.isTabbing ||= event.key === "Tab";
    const isControlsOwn =
      (focus instanceof HTMLSelectElement && (isArrow || isSpace)) ||
      (focus instanceof HTMLButtonElement && isSpace) ||
      (focus === byId("volume") && isArrow);
    if ((this.isTabbing && isControlsOwn) || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = event.shiftKey && isArrow ? this.looking(event.key) : this.action(event.key.toLowerCase());
    if (!action) return;
    event.preventDefault();
    // Firefox presses a button when Space comes up, whatever was done as it went down.
    if (isSpace && focus instanceof HTMLElement) focus.blur();
    action();
  }

  private looking(key: string): () => void {
    const left = { ArrowLeft: TURN, ArrowRight: -TURN }[key] ?? 0;
    const up = { ArrowUp: TURN, ArrowDown: -TURN }[key] ?? 0;
    return () => this.player.picture.look.turn(left, up);
  }

  private action(key: string): (() => void) | undefined {
    const { player } = this;
    const { position } = player.playhead;
    const { starts } = this.strip;
    const skip = (secs: number) => () => player.step(position + secs);
    const press = (id: string) => () => byId(id).click();
    const focusOption = (by: number) => () => {
      const options = [...byId("choices").children] as HTMLElement[];
      options.at((options.indexOf(document.activeElement as HTMLElement) + by) % options.length)?.focus();
    };
    const keys: Record<string, () => void> = {
      " ": press("play"),
      k: press("play"),
      m: press("mute"),
      f: press("full-screen"),
      c: press("show-captions"),
      l: press("copy-link"),
      n: press("show-notes"),
      d: press("return"),
      escape: press("return"),
      arrowleft: skip(-STEP),
      arrowright: skip(STEP),
      arrowup: focusOption(-1),
      arrowdown: focusOption(1),
      ",": skip(-1 / player.film.fps),
      ".": skip(1 / player.film.fps),
      home: () => player.seek(0),
      end: () => player.seek(Infinity),
      pageup: () => player.seek(starts.findLast((start) => start < position - 0.5) ?? 0, true),
      pagedown: () => player.step(starts.find((start) => start > position + 1e-3) ?? Infinity),
    };
    return /^[1-9]$/.test(key) ? () => player.choose(Number(key) - 1) : keys[key];
  }
}
