//! Scene files: spawning one in the very frame in which it is wanted, and reading its animation clips.

use bevy::{
    asset::{
        AssetLoader, AssetPath, LoadContext, LoadDirectError, LoadedAsset, RenderAssetUsages,
        io::Reader,
    },
    ecs::{entity::EntityHashSet, lifecycle::HookContext, world::DeferredWorld},
    gltf::GltfLoaderSettings,
    platform::collections::HashMap,
    prelude::*,
    world_serialization::{InstanceId, WorldInstance, world_instance_spawner_system},
};

use crate::{base::loading::load_once, sequence::asset_path};

/// In the place of a `WorldAssetRoot`, whose children would come a frame late.
#[derive(Component)]
#[component(on_remove = forget_instance)]
pub(crate) struct SpawnedScene {
    pub file: Handle<WorldAsset>,
    instance: InstanceId,
}

fn forget_instance(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(instance) = world.get::<SpawnedScene>(entity).map(|scene| scene.instance)
        && let Some(mut spawner) = world.get_resource_mut::<WorldInstanceSpawner>()
    {
        spawner.despawn_instance(instance);
    }
}

/// Gives `root` the scene at `path` as its children, at once if that has loaded.
pub(crate) fn spawn_under(root: &mut EntityWorldMut, path: &str) -> Result<(), String> {
    let (path, parent) = (asset_path(path)?, root.id());
    if !root.world().contains_resource::<WorldInstanceSpawner>() {
        return Err("the app has no `WorldSerializationPlugin`".into());
    }
    let server = root.resource::<AssetServer>();
    let file = load_once(server, path);
    if let bevy::asset::LoadState::Failed(error) = server.load_state(&file) {
        return Err(error.to_string());
    }
    let instance = root.resource_mut::<WorldInstanceSpawner>().spawn_as_child(file.clone(), parent);
    root.insert(SpawnedScene { file, instance }).world_scope(world_instance_spawner_system);
    Ok(())
}

/// The scene that `entity` is the root of.
pub(crate) fn scene_of(world: &World, entity: Entity) -> Option<&Handle<WorldAsset>> {
    let root = world.get::<WorldAssetRoot>(entity).map(|root| &root.0);
    root.or_else(|| Some(&world.get::<SpawnedScene>(entity)?.file))
}

/// The file of that scene.
pub(crate) fn file_of(world: &World, entity: Entity) -> Option<AssetPath<'static>> {
    Some(scene_of(world, entity)?.path()?.without_label().into_owned())
}

/// Whether `entity` is the root of a scene that is on its way.
pub(crate) fn is_awaited(world: &World, entity: Entity) -> bool {
    let (Some(scene), Some(spawner)) =
        (scene_of(world, entity), world.get_resource::<WorldInstanceSpawner>())
    else {
        return false;
    };
    let own = world.get::<SpawnedScene>(entity).map(|scene| scene.instance);
    let instance = own.or_else(|| world.get::<WorldInstance>(entity).map(|it| **it));
    let will_come = world.resource::<AssetServer>().load_state(scene).is_loading()
        || world.get_resource::<Assets<WorldAsset>>().is_some_and(|all| all.contains(scene));
    will_come && !instance.is_some_and(|instance| spawner.instance_is_ready(instance))
}

/// The named animations of a glTF file.
///
/// Loading its `Gltf` again would replace its scenes, and Bevy would respawn every instance of them.
#[derive(Asset, TypePath)]
pub(crate) struct GltfClips(pub HashMap<String, Handle<AnimationClip>>);

/// What the label of each of those has in front of the one that Bevy gives the clip.
const COPY_OF: &str = "Cued ";

/// Whether `ours` is the game's clip, or the copy of it in [`GltfClips`].
pub(crate) fn is_same_clip(ours: &Handle<AnimationClip>, games: &Handle<AnimationClip>) -> bool {
    let is_copy = |(ours, games): (&AssetPath, &AssetPath)| {
        ours.path() == games.path()
            && ours
                .label()
                .and_then(|it| it.strip_prefix(COPY_OF))
                .is_some_and(|it| Some(it) == games.label())
    };
    ours == games || ours.path().zip(games.path()).is_some_and(is_copy)
}

#[derive(Default, TypePath)]
pub(crate) struct GltfClipsLoader;

impl AssetLoader for GltfClipsLoader {
    type Asset = GltfClips;
    type Settings = ();
    type Error = Box<LoadDirectError>;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<GltfClips, Self::Error> {
        let gltf = read_again(reader, context, RenderAssetUsages::empty()).await?;
        let clips = gltf.get().named_animations.iter().filter_map(|(name, clip)| {
            let label = format!("{COPY_OF}{}", clip.path()?.label()?);
            let clip = gltf.get_labeled_by_id(clip)?.get::<AnimationClip>()?.clone();
            Some((name.to_string(), context.add_labeled_asset(label, clip)))
        });
        Ok(GltfClips(clips.collect()))
    }
}

/// Reads the file that `context` is loading as glTF, without its materials, and with `meshes` for its meshes.
pub(super) async fn read_again(
    reader: &mut dyn Reader,
    context: &mut LoadContext<'_>,
    meshes: RenderAssetUsages,
) -> Result<LoadedAsset<Gltf>, Box<LoadDirectError>> {
    let sparing = move |settings: &mut GltfLoaderSettings| {
        (settings.load_meshes, settings.load_materials) = (meshes, RenderAssetUsages::empty())
    };
    // Through a context that is thrown away, or the file would depend on itself and reload without end.
    let (path, mut scratch) = (context.path().clone(), context.begin_labeled_asset());
    Ok(scratch.load_builder().with_settings(sparing).load_value_from_reader(path, reader).await?)
}

/// What hangs under the scene of `root` and did not come with it.
pub(crate) fn strays(world: &World, root: Entity) -> Vec<Entity> {
    let spawned = world.get::<SpawnedScene>(root).zip(world.get_resource::<WorldInstanceSpawner>());
    let own =
        spawned.into_iter().flat_map(|(it, spawner)| spawner.iter_instance_entities(it.instance));
    let own: EntityHashSet = own.chain([root]).collect();
    let children = own.iter().filter_map(|&it| world.get::<Children>(it)).flatten();
    children.copied().filter(|it| !own.contains(it)).collect()
}
