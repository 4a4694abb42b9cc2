// Opens the film that the page holds.

import { Controls } from "./controls";
import { byId } from "./dom";
import { unpack } from "./film";
import { Player } from "./player";
import { Stage } from "./scene";
import { Soundtrack } from "./sound";

declare global {
  interface Window {
    /** For tests, and for a page that embeds this one. It is set once the first frame is drawn. */
    cutscene: Player;
  }
}

function say(text: string): void {
  Object.assign(byId("message"), { textContent: text, hidden: !text });
}

async function open(): Promise<void> {
  const canvas = byId<HTMLCanvasElement>("picture");
  const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
  if (!context) {
    say(
      "This scene is drawn with WebGL 2, which this browser does not have or has turned off. Try another browser, or ask for a video.",
    );
    return;
  }
  const stage = await Stage.load(await unpack([...document.querySelectorAll(".data")]));
  const { film, read } = stage;
  document.fonts.add(await new FontFace("Film", await read(film.font)).load());
  const player = new Player(stage, await Soundtrack.load(film, read), context);
  if (film.sky) await player.picture.addSky(film.sky);
  new Controls(player);
  if (!player.soundtrack.isComplete) byId("title").append(" (this browser cannot play some of the sounds)");
  canvas.addEventListener("webglcontextrestored", () => player.redraw());
  player.show();
  say("");
  window.cutscene = player;
}

// The page says that it was cut short, unless its last script gets this far.
byId("message").dataset.isWhole = "true";
open().catch((error: unknown) =>
  say(`The scene could not be opened. The file may be incomplete. (${error})`),
);
