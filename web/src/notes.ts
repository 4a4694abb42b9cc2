// A viewer's notes. `src/exchange/interchange/notes.rs` reads the file that they are saved as.

import { byId, clock, withText } from "./dom";
import type { Film } from "./film";
import type { Player } from "./player";

/** A place by a line, so that it can be found again after a recut. */
interface Anchor {
  id: string;
  speaker: string;
  text: string;
  /** How many times that speaker had said those words before. */
  repeat: number;
  /** From 0 to 1, how much of the line had been said. */
  share: number;
  /** Seconds past its end, or below 0 before its start. */
  beyond: number;
}

interface Note {
  text: string;
  /** The take's clock. */
  time: number;
  /** Seconds into the route that was watched. */
  position: number;
  line: Anchor | null;
}

/** The line that is being said at `time`, or else the last before, or else the first. */
function anchorAt(film: Film, time: number): Anchor | null {
  const lines = film.captions.filter((caption) => caption.line).sort((a, b) => a.start - b.start);
  const place = Math.max(
    0,
    lines.findLastIndex((caption) => caption.start <= time),
  );
  const { start, end, line } = lines[place] ?? {};
  if (!line) return null;
  const within = Math.min(Math.max(time, start), end);
  const same = lines
    .slice(0, place)
    .filter((it) => it.line?.speaker === line.speaker && it.line.text === line.text);
  return {
    ...line,
    repeat: same.length,
    share: (within - start) / (end - start || 1),
    beyond: time - within,
  };
}

export class Notes {
  private all: Note[] = [];
  /** Where the browser keeps them, so that closing the tab loses none. Another cut of the film starts with none. */
  private readonly key: string;

  constructor(private readonly player: Player) {
    const { title, shots } = player.film;
    this.key = `bevy_director notes ${title} ${shots.length} ${shots.at(-1)?.end}`;
    try {
      this.all = JSON.parse(localStorage.getItem(this.key) ?? "[]");
    } catch {
      // A browser may allow a page from disk no storage.
    }
    const field = byId<HTMLTextAreaElement>("note-text");
    byId("show-notes").onclick = () => this.setOpen(byId("notes").hidden === true);
    byId("add-note").onclick = () => this.add();
    byId("save-notes").onclick = () => this.save();
    field.onfocus = () => player.setPlaying(false);
    field.onkeydown = (event) => {
      // No letter of a note is a shortcut.
      event.stopPropagation();
      if (event.key === "Escape") this.setOpen(false);
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.add();
    };
    this.show();
  }

  private setOpen(isOpen: boolean): void {
    byId("notes").hidden = !isOpen;
    byId("show-notes").ariaExpanded = String(isOpen);
    byId(isOpen ? "note-text" : "show-notes").focus();
  }

  private add(): void {
    const field = byId<HTMLTextAreaElement>("note-text");
    const { moment, position } = this.player.playhead;
    const text = field.value.trim();
    if (!text) return;
    field.value = "";
    const note = { text, time: moment.time, position, line: anchorAt(this.player.film, moment.time) };
    this.change([...this.all, note].sort((a, b) => a.position - b.position));
  }

  private change(all: Note[]): void {
    this.all = all;
    this.show();
    try {
      localStorage.setItem(this.key, JSON.stringify(all));
    } catch {
      // They then last until the tab is closed.
    }
  }

  private show(): void {
    const row = (note: Note): HTMLElement => {
      const item = withText("li", "");
      const go = Object.assign(withText("button", clock(note.position)), {
        title: "Go there",
        onclick: () => this.player.seek(note.position),
      });
      const remove = Object.assign(withText("button", "×"), {
        ariaLabel: "Delete the note",
        onclick: () => this.change(this.all.filter((it) => it !== note)),
      });
      item.append(go, withText("span", note.text), remove);
      return item;
    };
    byId("note-list").replaceChildren(...this.all.map(row));
    byId<HTMLButtonElement>("save-notes").disabled = this.all.length === 0;
  }

  /** Words that are still in the field count too. */
  private save(): void {
    this.add();
    const file = new Blob([JSON.stringify({ notes: this.all }, null, 2)], { type: "application/json" });
    const download = `${this.player.film.title || "cutscene"}.notes.json`;
    Object.assign(withText("a", ""), { href: URL.createObjectURL(file), download }).click();
  }
}
