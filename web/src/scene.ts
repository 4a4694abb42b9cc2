// Reads the glTF scene, and poses it at any moment of the recording.

import {
  AdditiveBlending,
  type BufferAttribute,
  ClampToEdgeWrapping,
  Light,
  LinearFilter,
  type Material,
  Mesh,
  type MeshStandardMaterial,
  MirroredRepeatWrapping,
  NearestFilter,
  type Object3D,
  RepeatWrapping,
  Texture,
  type Wrapping,
} from "three";
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { type Curve, sample } from "./curve";
import type { Film, ReadBytes } from "./film";

interface Target {
  node?: number;
  path: "translation" | "rotation" | "scale" | "weights" | "pointer";
  extensions?: { KHR_animation_pointer: { pointer: string } };
}

interface Animation {
  channels: { sampler: number; target: Target }[];
  samplers: { input: number; output: number; interpolation: "STEP" | "LINEAR" }[];
}

/** A light, with what it would give at an exposure of 1. */
export interface Lamp {
  light: Light;
  intensity: number;
  isOn: boolean;
  castsShadows: boolean;
}

type Apply = (numbers: number[]) => void;

const WRAPPINGS: Record<number, Wrapping> = {
  10497: RepeatWrapping,
  33071: ClampToEdgeWrapping,
  33648: MirroredRepeatWrapping,
};
const NEAREST = 9728;

export async function readImage(read: ReadBytes, view: number): Promise<ImageBitmap> {
  return createImageBitmap(new Blob([await read(view)]), {
    premultiplyAlpha: "none",
    colorSpaceConversion: "none",
  });
}

/** The loader's own way fetches each image from an address, which the page's policy forbids. */
function texturesFromBytes(parser: GLTFParser): GLTFLoaderPlugin {
  const loadTexture = async (index: number): Promise<Texture> => {
    const { source, sampler } = parser.json.textures[index];
    const { wrapS, wrapT, magFilter } = parser.json.samplers[sampler];
    const image = await readImage(
      (view) => parser.getDependency("bufferView", view),
      parser.json.images[source].bufferView,
    );
    const texture = new Texture(
      image,
      Texture.DEFAULT_MAPPING,
      WRAPPINGS[wrapS],
      WRAPPINGS[wrapT],
      magFilter === NEAREST ? NearestFilter : LinearFilter,
    );
    return Object.assign(texture, { flipY: false, anisotropy: 8, needsUpdate: true });
  };
  return { name: "texturesFromBytes", loadTexture };
}

export class Stage {
  /** By their place in the file. */
  readonly lamps: Lamp[] = [];
  readonly meshes: Mesh[] = [];
  /** The loader makes a copy of a material for each kind of mesh that has it. */
  private readonly materials = new Map<number | undefined, Set<MeshStandardMaterial>>();
  private readonly channels: [Curve, Apply][] = [];

  private constructor(
    readonly root: Object3D,
    private readonly nodes: Object3D[],
    private readonly parser: GLTFParser,
  ) {}

  static async load(glb: ArrayBuffer): Promise<Stage> {
    const { scene, parser } = await new GLTFLoader().register(texturesFromBytes).parseAsync(glb, "");
    const stage = new Stage(scene, await parser.getDependencies("node"), parser);
    stage.nodes.forEach((node, index) => {
      stage.adopt(node, index);
    });
    for (const { channels, samplers } of (parser.json.animations ?? []) as Animation[]) {
      await Promise.all(channels.map(({ sampler, target }) => stage.bind(samplers[sampler], target)));
    }
    return stage;
  }

  get film(): Film {
    return this.parser.json.extras.film;
  }

  readonly read: ReadBytes = (view) => this.parser.getDependency("bufferView", view);

  pose(time: number): void {
    for (const [curve, apply] of this.channels) apply(sample(curve, time));
    this.root.updateMatrixWorld();
  }

  /** The loader puts a mesh or a light under its node if that node is a bone. */
  private contents(node: Object3D): Object3D[] {
    return [
      node,
      ...node.children.filter((child) => this.parser.associations.get(child)?.nodes === undefined),
    ];
  }

  private adopt(node: Object3D, index: number): void {
    const { extras, extensions } = this.parser.json.nodes[index];
    for (const it of this.contents(node)) {
      if (it instanceof Light) {
        this.lamps[extensions.KHR_lights_punctual.light] = {
          light: it,
          intensity: it.intensity,
          isOn: true,
          castsShadows: extras.castsShadows,
        };
      } else if (it instanceof Mesh) {
        // A skin leaves the bounds that its mesh has at rest.
        Object.assign(it, {
          castShadow: extras.castsShadows,
          receiveShadow: true,
          frustumCulled: !("skeleton" in it),
        });
        this.meshes.push(it);
        this.adoptMaterial(it.material);
      }
    }
  }

  private adoptMaterial(material: MeshStandardMaterial): void {
    const index = this.parser.associations.get(material as Material)?.materials;
    const copies = this.materials.get(index) ?? new Set();
    if (copies.has(material)) return;
    this.materials.set(index, copies.add(material));
    material.color.multiplyScalar(material.userData.brightness ?? 1);
    material.fog = material.userData.fog ?? true;
    if (material.userData.adds) material.blending = AdditiveBlending;
  }

  private async bind(
    { input, output, interpolation }: Animation["samplers"][number],
    target: Target,
  ): Promise<void> {
    const accessors: BufferAttribute[] = await Promise.all(
      [input, output].map((it) => this.parser.getDependency("accessor", it)),
    );
    const mixing = interpolation === "STEP" ? "step" : target.path === "rotation" ? "rotation" : "linear";
    const pointer = target.extensions?.KHR_animation_pointer.pointer;
    const apply = pointer
      ? this.pointerSetter(pointer)
      : this.nodeSetter(this.nodes[target.node ?? 0], target.path, mixing === "step");
    this.channels.push([{ mixing, times: accessors[0].array, values: accessors[1].array }, apply]);
  }

  private nodeSetter(node: Object3D, path: Target["path"], isStepped: boolean): Apply {
    if (path === "translation") return (numbers) => node.position.fromArray(numbers);
    if (path === "rotation") return (numbers) => node.quaternion.fromArray(numbers);
    if (path === "weights") {
      const mesh = this.contents(node).find((it) => it instanceof Mesh);
      return (numbers) => Object.assign(mesh?.morphTargetInfluences ?? [], numbers);
    }
    // The node that holds a copy of a skeleton hides its skin in other tools. Here the mesh's own does.
    if (node.userData.hidesSkin) {
      node.scale.setScalar(1);
      return () => {};
    }
    if (!isStepped) return (numbers) => node.scale.fromArray(numbers);
    // A stepped scale shows and hides. A light stays in the scene, or every shader would be compiled again.
    const lamp = this.lamps.find((it) => it?.light === node);
    node.scale.setScalar(1);
    return ([scale]) => Object.assign(lamp ?? node, lamp ? { isOn: scale > 0 } : { visible: scale > 0 });
  }

  private pointerSetter(pointer: string): Apply {
    const [, list, index, property] = /(\w+)\/(\d+)\/(?:\w+\/)?(\w+)$/.exec(pointer) ?? [];
    const lamp = this.lamps[Number(index)];
    if (list === "lights" && property === "color") return (numbers) => lamp.light.color.fromArray(numbers);
    if (list === "lights") return ([intensity]) => Object.assign(lamp, { intensity });
    // The camera's zoom is read from the film, which also knows of changes of projection.
    const copies = list === "materials" ? (this.materials.get(Number(index)) ?? []) : [];
    return (numbers) => {
      for (const material of copies) {
        if (property === "emissiveFactor") {
          material.emissive?.fromArray(numbers);
        } else {
          material.color.fromArray(numbers).multiplyScalar(material.userData.brightness);
          material.opacity = numbers[3];
        }
      }
    };
  }
}
