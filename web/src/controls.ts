// The buttons, the menus and the time slider.

import { Address } from "./address";
import { byId, clock } from "./dom";
import type { Choice } from "./film";
import { Keys } from "./keys";
import { Notes } from "./notes";
import type { Player } from "./player";
import { Strip } from "./strip";

/** Milliseconds without a touch after which the controls make way for the film. */
const IDLE = 3000;

function languageName(tag: string): string {
  try {
    return tag ? (new Intl.DisplayNames([tag], { type: "language" }).of(tag) ?? tag) : "Original";
  } catch {
    // A game may use tags of its own.
    return tag;
  }
}

function setPressed(id: string, isPressed: boolean): void {
  byId(id).ariaPressed = String(isPressed);
  byId(id).classList.toggle("is-on", isPressed);
}

export class Controls {
  private readonly strip: Strip;
  private readonly address: Address;
  /** The choice that has been given the focus. */
  private focused: Choice | null = null;
  private touchedAt = 0;
  private isMuted = false;

  constructor(private readonly player: Player) {
    const { film } = player;
    document.title = byId("title").textContent = film.title;
    const languages = film.languages.map(
      (tag) => new Option(languageName(tag), tag, false, tag === film.language),
    );
    byId("language").append(...languages);
    byId("language").hidden = languages.length < 2;
    byId("show-captions").hidden = !film.captions.some((caption) => caption.needs);
    byId("full-screen").hidden = !document.fullscreenEnabled;
    byId("controls").hidden = false;
    this.strip = new Strip(player);
    this.address = new Address(player);
    new Keys(player, this.strip);
    new Notes(player);
    this.listen();
    player.onShown = () => this.show();
  }

  private listen(): void {
    const { player } = this;
    const presses: Record<string, () => unknown> = {
      start: () => player.setPlaying(true),
      play: () => player.setPlaying(!player.isPlaying),
      return: () => Object.assign(player.picture.look, { isActive: false }),
      "show-captions": () => Object.assign(player, { showsLines: !player.showsLines }),
      mute: () => Object.assign(this, { isMuted: !this.isMuted }),
      "copy-link": () => this.copyLink(),
      "full-screen": () =>
        document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
    };
    const inputs: Record<string, (value: string) => unknown> = {
      scrub: (value) => player.seek(Number(value)),
      speed: (value) => player.change({ speed: Number(value) }),
      language: (language) => player.change({ language }),
      volume: () => Object.assign(this, { isMuted: false }),
    };
    for (const [id, press] of Object.entries(presses)) byId(id).onclick = press;
    for (const [id, set] of Object.entries(inputs))
      byId(id).oninput = () => set(byId<HTMLInputElement>(id).value);
    for (const type of ["click", "input", "resize"]) addEventListener(type, () => player.redraw());
    byId("scrub").onpointerdown = () => player.change({ isScrubbing: true });
    for (const type of ["pointerup", "pointercancel", "blur"])
      addEventListener(type, () => player.isScrubbing && player.change({ isScrubbing: false }));
    for (const type of ["pointerdown", "pointermove", "keydown"])
      addEventListener(type, () => Object.assign(this, { touchedAt: performance.now() }));
    // A hidden tab draws no frames, so its sound would run on without the picture.
    document.addEventListener("visibilitychange", () => document.hidden && player.setPlaying(false));
  }

  private async copyLink(): Promise<void> {
    const { link } = this.address;
    try {
      await navigator.clipboard.writeText(link);
      byId("copy-link").classList.add("is-on");
      setTimeout(() => byId("copy-link").classList.remove("is-on"), 1500);
    } catch {
      prompt("Copy this link:", link);
    }
  }

  private show(): void {
    const { playhead, film, isPlaying, isScrubbing, language, picture, showsLines, soundtrack } = this.player;
    const { position, duration, choice } = playhead;
    this.strip.show();
    this.address.update();
    if (!isScrubbing) {
      Object.assign(byId("scrub"), { max: duration, value: position, ariaValueText: clock(position) });
      if (choice !== this.focused) byId("choices").querySelector("button")?.focus();
      this.focused = choice;
    }
    byId("time").textContent = `${clock(position)} / ${clock(duration)}`;
    byId("frame-number").textContent = `frame ${Math.floor(position * film.fps + 1e-3)}`;
    if (byId<HTMLSelectElement>("language").value !== language)
      Object.assign(byId("language"), { value: language });
    byId("play").ariaLabel = isPlaying ? "Pause" : "Play";
    byId("play").classList.toggle("is-on", isPlaying);
    byId("start").hidden = isPlaying || position > 0 || picture.look.isActive;
    byId("return").hidden = !picture.look.isActive;
    const isIdle = isPlaying && !isScrubbing && performance.now() - this.touchedAt > IDLE;
    document.body.classList.toggle("is-idle", isIdle);
    setPressed("show-captions", showsLines);
    setPressed("mute", this.isMuted);
    soundtrack.volume = this.isMuted ? 0 : byId<HTMLInputElement>("volume").valueAsNumber;
  }
}
