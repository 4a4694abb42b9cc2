// The player's state, and the loop that shows it.

import { Captions } from "./captions";
import type { Clip, Film } from "./film";
import { Picture } from "./picture";
import { Playhead } from "./playhead";
import type { Stage } from "./scene";
import type { Soundtrack } from "./sound";

export class Player {
  readonly film: Film;
  readonly playhead: Playhead;
  readonly picture: Picture;
  isPlaying = false;
  /** Whether the time slider is held, so that the film waits for it. */
  isScrubbing = false;
  showsLines = true;
  speed = 1;
  language: string;
  /** Called after each drawing. */
  onShown: () => void = () => {};
  private readonly captions: Captions;
  private isRequested = false;
  /** Milliseconds, as `performance.now()`. */
  private lastFrame = 0;

  constructor(
    stage: Stage,
    readonly soundtrack: Soundtrack,
    context: WebGL2RenderingContext,
  ) {
    this.film = stage.film;
    this.language = this.film.language;
    this.playhead = new Playhead(this.film, () => this.lines());
    this.picture = new Picture(stage, context, () => this.redraw());
    this.captions = new Captions(this.film, (option) => this.choose(option));
  }

  setPlaying(isPlaying: boolean): void {
    if (isPlaying && this.playhead.hasEnded) this.playhead.seek(0);
    if (isPlaying) this.soundtrack.open();
    this.lastFrame = performance.now();
    this.change({ isPlaying });
  }

  /** `position` is in seconds into the route. With `isPast`, a choice that waits just there is passed. */
  seek(position: number, isPast = false): void {
    this.playhead.seek(position, isPast);
    this.change({});
  }

  /** As `seek`, but it stops at a choice that has not been answered. */
  step(position: number): void {
    this.seek(Math.min(position, this.playhead.nextOpenChoice));
  }

  choose(option: number): void {
    if (!this.playhead.choice?.options[option]) return;
    this.playhead.choose(option);
    if (!this.isPlaying && !this.playhead.hasEnded) this.setPlaying(true);
    this.redraw();
  }

  /** Sets what the sounds depend on, and starts them again. */
  change(settings: Partial<Pick<Player, "isPlaying" | "isScrubbing" | "speed" | "language">>): void {
    Object.assign(this, settings);
    this.soundtrack.stop();
    this.redraw();
  }

  redraw(): void {
    if (this.isRequested) return;
    this.isRequested = true;
    requestAnimationFrame(() => {
      this.isRequested = false;
      if (this.isPlaying) this.advance();
      this.show();
    });
  }

  show(): void {
    const { moment, choice } = this.playhead;
    this.picture.draw(moment.recorded);
    this.captions.show(moment.time, choice, this.language, this.showsLines);
    this.onShown();
  }

  private advance(): void {
    const now = performance.now();
    const secs = (now - this.lastFrame) / 1000;
    this.lastFrame = now;
    this.redraw();
    if (this.isScrubbing) return;
    this.playhead.advance(secs * this.speed);
    this.soundtrack.follow(this.playhead.moment, this.playhead.isHeld, this.speed, this.language);
    if (this.playhead.hasEnded) this.setPlaying(false);
  }

  private lines(): (Clip & { needs: number })[] {
    const { film, language } = this;
    const read = film.captions.map(({ start, end, needs }) => ({
      start,
      end,
      needs: needs?.[language] ?? 0,
    }));
    const spoken = film.sounds.filter((sound) => sound.isLine);
    const heard = spoken.map((sound) => ({ ...sound, needs: this.soundtrack.secs(sound, language) }));
    // The recording has already waited for the language that it was made in.
    return language === film.language ? [] : [...read, ...heard];
  }
}
