// The data that `src/exchange/export/encode/page.rs` writes. Times are in seconds.

import type { Curve } from "./curve";

/** A text by language tag. The empty tag is the text as it was written. */
export type Wordings = Record<string, string>;
export type LinearColor = [red: number, green: number, blue: number, alpha: number];
export type Anchor = "top" | "middle" | "bottom";

/** A stretch in which the take's clock runs, or stands still for a long line. */
export interface Span {
  /** From the start of its segment. */
  start: number;
  secs: number;
  /** The take's clock at its start. */
  time: number;
  isHeld: boolean;
}

export interface Choice {
  /** When the options appear, on the take's clock. */
  from: number;
  /** An option with no segment ends the film. */
  options: { text: Wordings; segment: number | null }[];
  preferred: number;
}

/** A stretch with no choice in it. The recording holds all segments, one after the other. */
export interface Segment {
  /** From the start of the recording. */
  start: number;
  secs: number;
  spans: Span[];
  choice: Choice | null;
}

/** Anything that lies on the take's clock. */
export interface Clip {
  start: number;
  end: number;
}

export interface FadedClip extends Clip {
  fadeIn: number;
  fadeOut: number;
}

export interface Shot extends Clip {
  name: string;
}

export interface Caption extends FadedClip {
  text: Wordings;
  anchor: Anchor;
  /** Pixels, on a screen that is 720 high. */
  size: number;
  color: string;
  hasShadow: boolean;
  background: string | null;
  speaker: { name: Wordings; color: string } | null;
  /** For a line of dialogue, how long it takes to read in each language. */
  needs: Record<string, number> | null;
  /** What a note finds that line by. */
  line: { id: string; speaker: string; text: string } | null;
}

export interface Sound extends FadedClip {
  /** The file's buffer view, by language. */
  files: Record<string, number | undefined>;
  volume: number;
  offset: number;
  rate: number;
  loops: boolean;
  isLine: boolean;
  isMusic: boolean;
  /** Whether it goes on while the take's clock stands still. */
  playsOn: boolean;
}

export interface View {
  position: Curve;
  rotation: Curve;
  /** Radians, or for an orthographic view minus its height. */
  fovY: Curve;
}

/** These curves run on the recording's clock. */
export interface Cameras {
  view: View;
  near: number;
  /** The letterbox's width over its height, or 0. */
  aspect: Curve;
  /** The other shot of a dissolve, and its opacity. */
  other: View;
  dissolve: Curve;
  fade: Curve;
  /** Exposure in EV100, stops added to the whole picture, saturation, and vignette. */
  grade: Curve;
  ambient: Curve;
}

export interface Fog {
  color: LinearColor;
  falloff: "linear" | "exponential" | "squared";
  /** Where a linear fog starts and ends, or else its density. */
  numbers: [number, number];
}

export interface Surroundings {
  clearColor: LinearColor;
  fog: Fog | null;
  tone: "none" | "aces" | "agx" | "reinhard";
}

export interface Sky {
  faces: number[];
  brightness: number;
  rotation: [number, number, number, number];
}

export interface Film {
  title: string;
  fps: number;
  aspect: number;
  languages: string[];
  language: string;
  segments: Segment[];
  shots: Shot[];
  captions: Caption[];
  sounds: Sound[];
  /** The share of its volume that music keeps while someone speaks. */
  musicUnderVoice: number;
  cameras: Cameras;
  surroundings: Surroundings | null;
  sky: Sky | null;
  font: number;
}

/** Reads one of the scene's buffer views. */
export type ReadBytes = (view: number) => Promise<ArrayBuffer>;

export function isDuring(clip: Clip, time: number): boolean {
  return clip.start <= time && time < clip.end;
}

/** From 0 to 1, as the clip fades in and out. */
export function weightAt(clip: FadedClip, time: number): number {
  const share = (secs: number, fade: number): number => (fade > 0 ? secs / fade : 1);
  return Math.max(
    0,
    Math.min(1, share(time - clip.start, clip.fadeIn), share(clip.end - time, clip.fadeOut)),
  );
}

export function wording(text: Wordings, language: string): string {
  return text[language] ?? text[""];
}

/** The `.glb` file, from the elements that hold it as text. Each is removed once it is read, to spare memory. */
export function unpack(parts: Element[]): Promise<ArrayBuffer> {
  const packed = new ReadableStream<BufferSource>({
    pull(stream) {
      const part = parts.shift();
      if (!part) return stream.close();
      const text = atob(part.textContent);
      const bytes = new Uint8Array(text.length);
      for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
      part.remove();
      stream.enqueue(bytes);
    },
  });
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
