// Where the viewer is, on the route that they have chosen through the film.

import type { Choice, Clip, Film, Segment } from "./film";

/** A segment as a part of the route. */
interface Leg {
  segment: Segment;
  /** Seconds into the route. */
  start: number;
}

export interface Moment {
  /** Seconds into the recording. */
  recorded: number;
  /** The take's clock. */
  time: number;
  /** Seconds for which that clock has stood still. */
  held: number;
}

/** A held take shows the moment just before its line ends. */
const JUST_BEFORE = 1e-3;
/** Seconds by which a time from the slider or the address may be off. */
const NEARLY = 1e-4;

export class Playhead {
  /** Seconds into the route. */
  position = 0;
  /** Changes whenever the route does. */
  legs: Leg[] = [];
  /** The option that was taken at each choice of the route, up to the last that the viewer answered. */
  answers: number[] = [];
  /** The leg that the playhead is in. At a choice that waits, it is the one that ends there. */
  private place = 0;
  /** Seconds waited here for a translation that is longer than the recording allowed for. */
  private waited = 0;
  /** Set by an option that ends the film. */
  private isLeft = false;

  constructor(
    private readonly film: Film,
    /** Each line, with the seconds that it needs in the present language. */
    private readonly lines: () => (Clip & { needs: number })[],
  ) {
    this.continueWith(0);
  }

  get duration(): number {
    const last = this.legs[this.legs.length - 1];
    return Math.round((last.start + last.segment.secs) * 1e6) / 1e6;
  }

  get hasEnded(): boolean {
    return this.position >= this.duration && !this.choice;
  }

  /** Whether the clock stands still for a choice or a line. */
  get isHeld(): boolean {
    return this.moment.held > 0 || this.isAtLegEnd;
  }

  get isAtLegEnd(): boolean {
    return this.position >= this.legEnd;
  }

  /** Seconds into the route at which each of its choices waits. */
  get choicePositions(): number[] {
    return this.legs.flatMap(({ segment }, place) => (segment.choice ? [this.endOf(place)] : []));
  }

  /** The same, for the first from here on that has not been answered. */
  get nextOpenChoice(): number {
    return this.choicePositions[Math.max(this.place, this.answers.length)] ?? Infinity;
  }

  /** The choice that is on offer now. */
  get choice(): Choice | null {
    const { choice, spans } = this.leg.segment;
    if (!choice) return null;
    const asked = spans.findLast((span) => span.time <= choice.from) ?? spans[0];
    const appears = this.leg.start + asked.start + Math.min(asked.secs, choice.from - asked.time);
    return this.position >= Math.min(appears, this.legEnd) && !this.isLeft ? choice : null;
  }

  get moment(): Moment {
    const { segment, start } = this.leg;
    const secs = this.position - start;
    const span = segment.spans.findLast((it) => it.start <= secs + 1e-5) ?? segment.spans[0];
    const into = Math.max(0, secs - span.start);
    const isAtEnd = span.isHeld || this.position >= this.legEnd;
    return {
      recorded: segment.start + secs,
      time: Math.max(0, span.time + (span.isHeld ? 0 : into) + (isAtEnd ? -JUST_BEFORE : 1e-5)),
      held: this.waited + (span.isHeld ? into : 0),
    };
  }

  private get leg(): Leg {
    return this.legs[this.place];
  }

  private get legEnd(): number {
    return this.endOf(this.place);
  }

  private endOf(place: number): number {
    return Math.min(this.duration, this.legs[place + 1]?.start ?? Infinity);
  }

  /** At the very moment of a choice it waits there, unless it `isPast` that. */
  seek(position: number, isPast = false): void {
    const reached = position + (isPast ? NEARLY : -NEARLY);
    this.place = Math.max(
      0,
      this.legs.findLastIndex((leg) => leg.start <= reached),
    );
    this.position = position > this.legEnd - NEARLY ? this.legEnd : Math.max(this.leg.start, position);
    this.waited = 0;
    this.isLeft = false;
  }

  /** Plays on, but not past a choice, nor past a line that has not been read yet. */
  advance(secs: number): void {
    const { time } = this.moment;
    const owing = this.lines().filter((line) => time < line.end && line.end <= time + secs + JUST_BEFORE);
    const overrun = Math.max(0, ...owing.map((line) => line.needs - this.recordedSecs(line)));
    if (this.waited + secs < overrun) {
      this.waited += secs;
    } else {
      this.waited = 0;
      this.position = Math.min(this.legEnd, this.position + secs);
    }
  }

  choose(option: number): void {
    const next = this.choice?.options[option];
    if (!next) return;
    const end = this.legEnd;
    const earlier = this.legs.slice(0, this.place);
    this.follow([
      ...earlier.map(({ segment }, place) => this.answers[place] ?? segment.choice?.preferred ?? 0),
      option,
    ]);
    this.seek(end, true);
    this.isLeft = next.segment === null;
  }

  /** Lays the route out by `answers`, as far as they make sense, and goes to its start. */
  follow(answers: number[]): void {
    Object.assign(this, { legs: [], answers: [] });
    let next: number | null = 0;
    for (const answer of answers) {
      const option: Choice["options"][number] | undefined =
        next === null ? undefined : this.film.segments[next].choice?.options[answer];
      if (next === null || !option) break;
      this.addLeg(next);
      this.answers.push(answer);
      next = option.segment;
    }
    if (next !== null) this.continueWith(next);
    this.seek(0);
  }

  /** Each stretch of the route that shows `clip`. */
  showings(clip: Clip): Clip[] {
    const all: Clip[] = [];
    for (const { segment, start } of this.legs) {
      for (const span of segment.spans) {
        const at = (time: number): number => {
          const into = span.isHeld ? (time >= span.time ? span.secs : 0) : time - span.time;
          return (
            start + Math.max(0, Math.min(segment.secs, span.start + Math.max(0, Math.min(span.secs, into))))
          );
        };
        const [shown, last] = [{ start: at(clip.start), end: at(clip.end) }, all.at(-1)];
        if (shown.end - shown.start < JUST_BEFORE) continue;
        if (last && shown.start - last.end < JUST_BEFORE) last.end = shown.end;
        else all.push(shown);
      }
    }
    return all;
  }

  private recordedSecs(line: Clip): number {
    const holds = this.leg.segment.spans.filter(
      (it) => it.isHeld && line.start < it.time && it.time <= line.end,
    );
    return holds.reduce((secs, span) => secs + span.secs, line.end - line.start);
  }

  /** Adds `first` to the route, and then the preferred option of each choice until one comes round again. */
  private continueWith(first: number): void {
    const added = new Set<number>();
    let next: number | null | undefined = first;
    while (typeof next === "number" && !added.has(next)) {
      const { choice }: Segment = this.film.segments[next];
      added.add(next);
      this.addLeg(next);
      next = choice?.options[choice.preferred]?.segment;
    }
  }

  private addLeg(index: number): void {
    const start = this.legs.length ? this.duration : 0;
    this.legs = [...this.legs, { segment: this.film.segments[index], start }];
  }
}
