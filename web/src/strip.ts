// The strip of shots above the time slider, and the marks of the choices on it.

import { byId, withText } from "./dom";
import { isDuring, type Shot } from "./film";
import type { Player } from "./player";

export class Strip {
  private chapters: (Shot & { button: HTMLElement })[] = [];
  /** The route that those are of. */
  private route: unknown;

  constructor(private readonly player: Player) {}

  /** Seconds into the route at which each shot starts. */
  get starts(): number[] {
    return this.chapters.map((chapter) => chapter.start);
  }

  show(): void {
    const { playhead } = this.player;
    if (this.route !== playhead.legs) this.layOut();
    // At a choice or at the end, the picture is still that of the shot before.
    const position = playhead.position + (playhead.isAtLegEnd ? -1e-3 : 1e-4);
    const current = this.chapters.find((chapter) => isDuring(chapter, position));
    for (const chapter of this.chapters) chapter.button.ariaCurrent = String(chapter === current);
    byId("shot-name").textContent = current?.name ?? "";
  }

  private layOut(): void {
    const { player } = this;
    const { film, playhead } = player;
    const share = (secs: number): string => `${(100 * secs) / playhead.duration}%`;
    const shown = film.shots.flatMap((shot) =>
      playhead.showings(shot).map((times) => ({ ...times, name: shot.name })),
    );
    this.route = playhead.legs;
    this.chapters = shown
      .sort((a, b) => a.start - b.start)
      .map((shot, index) => {
        const button = Object.assign(withText("button", ""), {
          title: shot.name,
          ariaLabel: shot.name,
          onclick: () => player.seek(shot.start, true),
        });
        button.append(withText("span", shot.name));
        button.dataset.number = String(index + 1);
        Object.assign(button.style, { left: share(shot.start), width: share(shot.end - shot.start) });
        return { ...shot, button };
      });
    byId("shots").replaceChildren(...this.chapters.map((chapter) => chapter.button));
    const marks = playhead.choicePositions.map((position) => {
      const mark = Object.assign(withText("button", ""), {
        title: "Choice",
        onclick: () => player.seek(position),
      });
      mark.style.left = share(position);
      return mark;
    });
    byId("marks").replaceChildren(...marks);
  }
}
