//! Yarn Spinner's dialogue as conversations.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::prelude::*;
use bevy_yarnspinner::{
    events::{DialogueCompleted, DialogueStarted, PresentLine, PresentOptions},
    prelude::{DialogueRunner, LocalizedLine, OptionId},
};

use super::{Conversation, ConversationCommands, DirectedLine, LineEnded, commands, conductor};
use crate::{
    base::{hierarchy::world_transform, warnings::Warnings},
    character::Speaker,
    dialogue::{Choice, ChoiceOption, Line},
    playback::{
        DirectorCommands, Play, PlayOptions, TakeChose, TakeEnded,
        names::{Casting, find_carriers},
    },
    sequence::asset_path,
    staging::recipes::Recipe,
    tracks::Sound,
};

/// The Yarn command that plays a sequence.
const PLAY: &str = "play_sequence";

/// On a Yarn Spinner `DialogueRunner`: plays each dialogue that it runs as a [`Conversation`].
///
/// A character's name leads to whoever was cast in it, or else to the nearest who has it as a role, a `Name` or a
/// [`Speaker`]'s name. `<<play_sequence path>>` plays a sequence, and goes on after it. A line's tags may be `#mood:`,
/// `#gesture:`, `#shot:`, `#to:`, `#voice:` and `#auto`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::dialogue::YarnConversation;
/// # use bevy_yarnspinner::prelude::*;
/// fn talk_to(commands: &mut Commands, project: &YarnProject, hero: Entity, guard: Entity) {
///     let mut runner = project.create_dialogue_runner(commands);
///     runner.start_node("Guard");
///     commands.spawn((runner, YarnConversation::between([hero, guard])));
/// }
/// ```
#[derive(Component, Clone, Debug)]
#[require(Feed)]
pub struct YarnConversation {
    people: Vec<Entity>,
    casting: Casting,
    has_camera: bool,
    waits: bool,
}

impl Default for YarnConversation {
    fn default() -> Self {
        Self::between([])
    }
}

impl YarnConversation {
    /// With `people` in it from the start, the player first. Whoever else speaks joins them.
    pub fn between(people: impl IntoIterator<Item = Entity>) -> Self {
        Self {
            people: people.into_iter().collect(),
            casting: default(),
            has_camera: true,
            waits: true,
        }
    }

    /// Has `entity` speak the lines of the character `name`, and play that name in the sequences that the dialogue plays.
    #[must_use]
    pub fn cast(self, name: impl Into<String>, entity: Entity) -> Self {
        Self { casting: self.casting.cast(name, entity), ..self }
    }

    /// Goes on from each line by itself. By default a line waits for the player.
    #[must_use]
    pub fn unprompted(self) -> Self {
        Self { waits: false, ..self }
    }

    /// Leaves the camera to the game, as for passers-by. No line waits.
    #[must_use]
    pub fn without_camera(self) -> Self {
        Self { has_camera: false, waits: false, ..self }
    }
}

/// What a runner is feeding.
#[derive(Component, Default)]
struct Feed {
    talk: Option<Entity>,
    /// Those of the choice that is up.
    options: Vec<OptionId>,
    /// Who has spoken in this dialogue, by their characters' names.
    speakers: Casting,
    /// Whether a sequence of its own is taking the screen.
    is_playing: bool,
}

/// On a conversation: the runner that feeds it.
#[derive(Component)]
struct FedBy(Entity);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(started)
        .add_observer(present_line)
        .add_observer(present_options)
        .add_observer(completed)
        .add_observer(line_ended)
        .add_observer(chose)
        .add_observer(talk_ended)
        .add_observer(runner_removed);
}

/// Runs `work` for `runner` once commands are applied, if that is one of ours.
fn feed(
    commands: &mut Commands,
    runner: Entity,
    work: impl FnOnce(&mut World, YarnConversation) + Send + 'static,
) {
    commands.queue(move |world: &mut World| {
        if let Some(settings) = world.get::<YarnConversation>(runner).cloned() {
            work(world, settings);
        }
    });
}

/// The conversation that `runner` feeds, which is new if it has none.
fn talk_of(world: &mut World, runner: Entity, settings: &YarnConversation) -> Entity {
    let feed = world.get::<Feed>(runner);
    if let Some(talk) =
        feed.and_then(|it| it.talk).filter(|&it| world.get::<Conversation>(it).is_some())
    {
        return talk;
    }
    let spoken = feed.into_iter().flat_map(|it| &it.speakers.roles).map(|it| it.1);
    let people =
        settings.people.iter().copied().chain(spoken).filter(|&it| world.get_entity(it).is_ok());
    let conversation = Conversation {
        has_camera: settings.has_camera,
        is_fed: true,
        ..Conversation::between(people)
    };
    let talk = world.spawn((conversation, FedBy(runner))).id();
    _ = world.get_mut::<Feed>(runner).map(|mut it| it.talk = Some(talk));
    talk
}

/// Whom the character `name` stands for.
fn character(
    world: &mut World,
    runner: Entity,
    settings: &YarnConversation,
    name: &str,
) -> Option<Entity> {
    let known =
        settings.casting.entity(name).or_else(|| world.get::<Feed>(runner)?.speakers.entity(name));
    if known.is_some() {
        return known;
    }
    let mut all = find_carriers(world, name);
    // A script has "Guard" where a game has "guard".
    all.extend(find_carriers(world, &name.to_lowercase()));
    let mut speakers = world.query::<(Entity, &Speaker)>();
    all.extend(speakers.iter(world).filter(|it| it.1.name == name).map(|it| it.0));
    let place = |it: Entity| Some(world_transform(world, it)?.translation());
    let spoken = world.get::<Feed>(runner)?.speakers.roles.iter().map(|it| it.1);
    let here = settings.people.iter().copied().chain(spoken).chain([runner]).find_map(place);
    let here = here.or_else(|| {
        let mut cameras = world.try_query::<(&Camera, &GlobalTransform)>()?;
        cameras.iter(world).find(|it| it.0.is_active).map(|it| it.1.translation())
    });
    let distance =
        |it: Entity| place(it).map_or(f32::MAX, |it| it.distance(here.unwrap_or_default()));
    let rank = |&it: &Entity| (!settings.people.contains(&it), distance(it).to_bits());
    let found = all.into_iter().min_by_key(rank)?;
    world.get_mut::<Feed>(runner)?.speakers.roles.push((name.into(), found));
    Some(found)
}

/// A shot by its name in any case, with or without its spaces and hyphens.
fn recipe_called(name: &str) -> Option<Recipe> {
    let letters = |name: &str| name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let name = Some(letters(name))
        .filter(|it| it != "ots")
        .unwrap_or(letters(Recipe::OverTheShoulder.name()));
    Recipe::ALL.iter().copied().find(|it| letters(it.name()) == name)
}

fn directed(
    world: &mut World,
    runner: Entity,
    settings: &YarnConversation,
    from: &LocalizedLine,
) -> DirectedLine {
    let mut line = Line::new(from.text_without_character_name().trim());
    // The player is about to be asked, and need not press twice.
    (line.id, line.waits) =
        (from.id.0.clone(), settings.waits && !from.is_last_line_before_options());
    let files = from.assets.clone().into_iter().filter_map(|(_, it)| Some(it.path()?.to_string()));
    let is_sound = |file: &String| Sound::FILE_ENDINGS.iter().any(|it| file.ends_with(it));
    line.voice = files.filter(is_sound).min().unwrap_or_default();
    let mut directed = DirectedLine::from(line);
    for tag in &from.metadata {
        match tag.split_once(':').unwrap_or((tag, "")) {
            ("mood", mood) => directed.mood = Some(mood.into()),
            ("gesture", anim) => directed.gesture = Some(anim.into()),
            ("voice", file) => directed.line.voice = file.into(),
            ("to", name) => directed.to = character(world, runner, settings, name),
            ("auto", "") => directed.line.waits = false,
            ("shot", name) => {
                directed.shot = recipe_called(name);
                if directed.shot.is_none() {
                    let known = Vec::from_iter(Recipe::ALL.iter().map(|it| it.name())).join(", ");
                    world
                        .resource_mut::<Warnings>()
                        .say(format!("#{tag} names no shot; the shots are {known}"));
                }
            }
            _ => {}
        }
    }
    directed
}

fn started(
    event: On<DialogueStarted>,
    mut runners: Query<(&mut DialogueRunner, &mut Feed)>,
    mut commands: Commands,
) {
    let entity = event.entity;
    let Ok((mut runner, mut feed)) = runners.get_mut(entity) else { return };
    feed.speakers = default();
    if !runner.commands().contains_key(PLAY) {
        let play =
            move |In(path): In<String>, world: &mut World| play_sequence(world, entity, &path);
        runner.commands_mut().add_command(PLAY, commands.register_system(play));
    }
}

/// Gives what tells Yarn that the sequence is over.
fn play_sequence(world: &mut World, runner: Entity, path: &str) -> Arc<AtomicBool> {
    let is_over = Arc::new(AtomicBool::new(true));
    let (path, Some((settings, feed))) =
        (asset_path(path), world.get::<YarnConversation>(runner).zip(world.get::<Feed>(runner)))
    else {
        return is_over;
    };
    let Ok(path) = path.inspect_err(|cause| error!("<<{PLAY}>> is left out: {cause}")) else {
        return is_over;
    };
    let cast = feed.speakers.roles.iter().chain(&settings.casting.roles).cloned().collect();
    let play = Play::new(world.resource::<AssetServer>().load(path))
        .options(PlayOptions { cast, ..default() });
    let (has_camera, flag) = (settings.has_camera, is_over.clone());
    is_over.store(false, Ordering::Relaxed);
    _ = world.get_mut::<Feed>(runner).map(|mut it| it.is_playing = has_camera);
    let ended = move |ended: On<TakeEnded>, mut commands: Commands| {
        flag.store(true, Ordering::Relaxed);
        let was_cut_short = ended.has_started && !ended.outcome.is_whole();
        feed_after_sequence(&mut commands, runner, was_cut_short);
    };
    world
        .commands()
        .start_take(if has_camera { play } else { play.without_camera() })
        .observe(ended);
    world.flush();
    is_over
}

/// Keeps the screen until the next line comes, or stops the dialogue with its sequence.
fn feed_after_sequence(commands: &mut Commands, runner: Entity, was_cut_short: bool) {
    feed(commands, runner, move |world, settings| {
        _ = world.get_mut::<Feed>(runner).map(|mut it| it.is_playing = false);
        let Some(mut running) =
            world.get_mut::<DialogueRunner>(runner).filter(|it| it.is_running())
        else {
            return;
        };
        if was_cut_short {
            running.stop();
        } else if settings.has_camera {
            let talk = talk_of(world, runner, &settings);
            if world.get::<crate::playback::Take>(talk).is_none() {
                conductor::begin(world, talk, None);
            }
        }
    });
}

fn present_line(event: On<PresentLine>, mut commands: Commands) {
    let (runner, from) = (event.entity, event.line.clone());
    feed(&mut commands, runner, move |world, settings| {
        let name = from.character_name();
        let speaker = name.and_then(|name| character(world, runner, &settings, name));
        let mut line = directed(world, runner, &settings, &from);
        // A `Speaker` has a colour, and may know a better name.
        if speaker.is_none_or(|it| world.get::<Speaker>(it).is_none()) {
            line.line.name = name.unwrap_or_default().into();
        }
        let talk = talk_of(world, runner, &settings);
        commands::queue(
            world,
            talk,
            commands::Beat::Say { speaker, to: line.to, line: line.into() },
        );
    });
}

fn present_options(event: On<PresentOptions>, mut commands: Commands) {
    let runner = event.entity;
    let open = event.options.iter().filter(|it| it.is_available);
    let option = |from: &LocalizedLine| {
        let mut option = ChoiceOption::from(from.text_without_character_name().trim());
        option.id = from.id.0.clone();
        option
    };
    let (ids, options): (Vec<_>, Vec<_>) = open.map(|it| (it.id, option(&it.line))).unzip();
    feed(&mut commands, runner, move |world, settings| {
        if ids.is_empty() {
            warn!("a Yarn choice has no option that is available, so its dialogue is stopped");
            return world
                .get_mut::<DialogueRunner>(runner)
                .into_iter()
                .for_each(|mut it| _ = it.stop());
        }
        _ = world.get_mut::<Feed>(runner).map(|mut it| it.options = ids);
        let talk = talk_of(world, runner, &settings);
        commands::queue(world, talk, commands::Beat::Ask(Choice::between(options)));
    });
}

fn completed(event: On<DialogueCompleted>, mut feeds: Query<&mut Feed>, mut commands: Commands) {
    let talk = feeds.get_mut(event.entity).ok().and_then(|mut it| it.talk.take());
    talk.into_iter().for_each(|talk| hang_up(&mut commands, talk));
}

fn runner_removed(
    event: On<Remove, YarnConversation>,
    mut feeds: Query<&mut Feed>,
    mut commands: Commands,
) {
    let talk = feeds.get_mut(event.entity).ok().and_then(|mut it| it.talk.take());
    talk.into_iter().for_each(|talk| hang_up(&mut commands, talk));
}

/// Ends `talk`, whose source has nothing more to say. A line or a choice that is still up has nobody to go on to.
fn hang_up(commands: &mut Commands, talk: Entity) {
    let Ok(mut entity) = commands.get_entity(talk) else { return };
    entity.try_remove::<FedBy>().queue_silenced(|entity: EntityWorldMut| {
        let (id, world) = (entity.id(), entity.into_world_mut());
        _ = world.get_mut::<Conversation>(id).map(|mut it| it.queue.clear());
        _ = world.get_mut::<super::talk::Talk>(id).map(|mut it| it.end_turn());
    });
    entity.end_conversation();
}

fn line_ended(event: On<LineEnded>, talks: Query<&FedBy>, mut runners: Query<&mut DialogueRunner>) {
    if let Ok(FedBy(runner)) = talks.get(event.conversation)
        && let Ok(mut runner) = runners.get_mut(*runner)
        && runner.is_running()
        && !runner.is_waiting_for_option_selection()
    {
        runner.continue_in_next_update();
    }
}

fn chose(
    event: On<TakeChose>,
    talks: Query<&FedBy>,
    mut runners: Query<(&mut DialogueRunner, &Feed)>,
) {
    if let Ok(FedBy(runner)) = talks.get(event.take)
        && let Ok((mut runner, feed)) = runners.get_mut(*runner)
        && let Some(&option) = feed.options.get(event.option)
        && let Err(cause) = runner.select_option(option)
    {
        error!("Yarn Spinner refuses an answer: {cause}");
    }
}

/// A conversation that is stopped, replaced or despawned stops its dialogue.
fn talk_ended(
    event: On<Remove, Conversation>,
    talks: Query<&FedBy>,
    mut runners: Query<(&mut DialogueRunner, &mut Feed)>,
) {
    if let Ok(FedBy(runner)) = talks.get(event.entity)
        && let Ok((mut runner, mut feed)) = runners.get_mut(*runner)
        && feed.talk.take_if(|it| *it == event.entity).is_some()
        && !feed.is_playing
        && runner.is_running()
    {
        runner.stop();
    }
}
