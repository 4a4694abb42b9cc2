// Keeps the time, the answers and the language in the page's address, so that a link leads to a moment.

import type { Player } from "./player";

/** Milliseconds between two changes of the address. Browsers refuse a flood of them. */
const PACE = 400;

export class Address {
  private timer?: number;
  private writtenAt = -Infinity;

  constructor(private readonly player: Player) {
    this.read();
    addEventListener("hashchange", () => this.read());
  }

  get link(): string {
    const { playhead, language, film } = this.player;
    const fields = new URLSearchParams({ t: String(Number(playhead.position.toFixed(5))) });
    if (playhead.answers.length) fields.set("answers", playhead.answers.map((it) => it + 1).join("."));
    if (language !== film.language) fields.set("language", language);
    return `${location.href.split("#")[0]}#${fields}`;
  }

  /** Call it after each drawing. */
  update(): void {
    if (this.timer !== undefined) return;
    const write = (): void => {
      const { link } = this;
      const isUntouched = !location.hash && link.endsWith("#t=0");
      this.timer = undefined;
      if (link === location.href || isUntouched) return;
      this.writtenAt = performance.now();
      try {
        history.replaceState(null, "", link);
      } catch {
        // A sandboxed frame has no address to change.
      }
    };
    const wait = this.writtenAt + PACE - performance.now();
    if (wait > 0) this.timer = setTimeout(write, wait);
    else write();
  }

  private read(): void {
    const { player } = this;
    const fields = new URLSearchParams(location.hash.slice(1));
    const answers = fields.get("answers")?.split(".") ?? [];
    const asked = fields.get("language");
    player.playhead.follow(answers.map((it) => Number(it) - 1));
    player.change({ language: player.film.languages.find((it) => it === asked) ?? player.film.language });
    player.seek(Number(fields.get("t")) || 0);
  }
}
