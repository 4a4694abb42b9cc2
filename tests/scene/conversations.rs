//! Conversations that stage and film themselves.

use bevy::prelude::*;
use bevy_director::{
    actors::Pace,
    dialogue::*,
    player::{ActorPlaced, Playback, SavedTake, TakeChose},
    prelude::*,
    recipes::Recipe,
    tracks::Wait,
};

use crate::support::*;

const LONG: &str = "I have not seen it since the morning.";

/// All that the game has been told, in order.
#[derive(Resource, Default)]
struct Told(Vec<String>);

pub struct Yard {
    pub game: Game,
    pub hero: Entity,
    pub smith: Entity,
}

impl std::ops::Deref for Yard {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl std::ops::DerefMut for Yard {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}

impl Yard {
    fn new() -> Self {
        Self::of(Game::with(|app| _ = app.init_asset::<Mesh>()))
    }

    /// Two people with no names, who stand side by side.
    pub fn of(game: Game) -> Self {
        let mut new = Self { game, hero: Entity::PLACEHOLDER, smith: Entity::PLACEHOLDER };
        [new.hero, new.smith] = [-1.0, 1.0].map(|x| new.person(x, 0.0));
        new.app.init_resource::<Told>();
        new.app.add_observer(|it: On<LineEnded>, mut told: ResMut<Told>| {
            told.0.push(format!("{}{}", it.line.text, if it.is_skipped { " skipped" } else { "" }));
        });
        new.app.add_observer(|it: On<TakeChose>, mut told: ResMut<Told>| {
            told.0.push(format!("option {}", it.option));
        });
        new.step();
        new
    }

    fn block(&mut self, foot: [f32; 3], size: [f32; 3]) -> Entity {
        let mesh =
            Mesh::from(Cuboid::from_size(size.into())).translated_by(Vec3::Y * size[1] / 2.0);
        let mesh = self.world().resource_mut::<Assets<Mesh>>().add(mesh);
        self.spawn((Mesh3d(mesh), Visibility::default(), Transform::from_translation(foot.into())))
    }

    pub fn person(&mut self, x: f32, z: f32) -> Entity {
        self.block([x, 0.0, z], [0.5, 1.8, 0.3])
    }

    fn tell(&mut self, talk: Entity, tell: impl FnOnce(&mut EntityCommands, Entity, Entity)) {
        let (hero, smith) = (self.hero, self.smith);
        self.command(|commands| tell(&mut commands.entity(talk), hero, smith));
    }

    fn talk(&mut self, tell: impl FnOnce(&mut EntityCommands, Entity, Entity)) -> Entity {
        let talk = self.game.spawn(Conversation::between([self.hero, self.smith]));
        self.tell(talk, tell);
        talk
    }

    pub fn line(&self) -> Option<&ActiveLine> {
        self.resource::<ActiveLines>().lines.first()
    }

    pub fn says(&self, text: &str) -> bool {
        self.line().is_some_and(|it| it.text == text)
    }

    pub fn options(&self) -> Vec<&str> {
        let open = self.resource::<ActiveChoices>().choices.iter();
        open.flat_map(|it| &it.options).map(|it| it.text.as_str()).collect()
    }

    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let is_done = (0..400).any(|_| is_done(self) || (self.step(), false).1);
        assert!(is_done, "it never happened");
    }

    pub fn until_idle(&mut self) {
        self.until(|it| it.phase() == DirectorPhase::Idle);
    }

    fn told(&self) -> &[String] {
        &self.resource::<Told>().0
    }

    fn foot(&self, person: Entity) -> Vec3 {
        self.get::<Transform>(person).translation
    }

    fn face(&self, person: Entity) -> Vec3 {
        self.foot(person) + Vec3::Y * 1.65
    }

    pub fn shows(&self, person: Entity) -> bool {
        self.view().forward().dot(self.face(person) - self.eye()) > 0.0
            && self.on_screen(self.face(person)).abs().max_element() < 0.95
    }
}

#[test]
fn lines_come_in_order_and_the_screen_is_held_while_the_game_thinks() {
    let mut yard = Yard::new();
    let talk = yard.talk(|talk, _, smith| _ = talk.say(smith, LONG));
    yard.until(|it| it.says(LONG));
    assert_eq!(yard.line().unwrap().speaker, Some(yard.smith));
    yard.run(20.0);
    assert!(yard.line().is_none() && yard.phase() == DirectorPhase::Shooting);
    assert!(yard.shows(yard.smith) && yard.eye().distance(HOME) > 5.0);

    yard.tell(talk, |talk, hero, _| {
        _ = talk.say(hero, "Look again, then.").say(None, "Rain.").end_conversation()
    });
    yard.until(|it| it.says("Look again, then."));
    assert!(yard.shows(yard.hero));
    yard.until(|it| it.phase() == DirectorPhase::Handback);
    yard.until_idle();
    assert_eq!(yard.told(), [LONG, "Look again, then.", "Rain."]);
    assert!(yard.eye() == HOME && !yard.has::<Conversation>(talk));
}

#[test]
fn people_turn_to_each_other_and_step_only_if_they_must() {
    let mut yard = Yard::new();
    let (hero, smith) = (yard.hero, yard.smith);
    yard.talk(|talk, _, smith| _ = talk.say(smith, LONG).end_conversation());
    yard.run(9.0);
    assert_eq!([yard.foot(hero), yard.foot(smith)], [Vec3::NEG_X, Vec3::X]);
    let [one, other] = [hero, smith].map(|it| yard.get::<Transform>(it).forward());
    assert!(one.x.abs() > 0.99 && one.dot(*other) < -0.99, "{one} and {other}");

    yard.insert(hero, Transform::from_xyz(-9.0, 0.0, 0.0));
    yard.app.add_observer(|it: On<ActorPlaced>, mut commands: Commands| {
        commands.entity(it.actor).insert(Name::new(format!("{:.2}", it.transform.translation)));
    });
    yard.talk(|talk, _, smith| _ = talk.say(smith, LONG).end_conversation());
    yard.run(2.0);
    assert!(!yard.has::<Name>(hero));
    assert!(yard.get::<Pace>(hero).speed > 0.5, "{:?}", yard.get::<Pace>(hero));
    yard.until_idle();
    assert!(yard.foot(smith) == Vec3::X && (1.0..2.5).contains(&yard.foot(hero).distance(Vec3::X)));
    assert_eq!(yard.get::<Name>(hero).as_str(), format!("{:.2}", yard.foot(hero)));
}

#[test]
fn an_interjection_gets_no_cut_and_a_pinned_shot_is_closer() {
    let mut yard = Yard::new();
    yard.talk(|talk, hero, smith| {
        talk.say(smith, LONG).say(hero, LONG).say(smith, "Where is it, then?").say(hero, "No.");
        talk.say(smith, Line::new("Get out of here.").shot(Recipe::CloseUp).mood("angry"));
    });
    yard.until(|it| it.says("Where is it, then?"));
    yard.run(1.0);
    let (eye, height) = (yard.eye(), yard.height_at(yard.face(yard.smith)));
    yard.until(|it| it.says("No."));
    yard.run(0.25);
    assert!(yard.eye().distance(eye) < 0.1);
    yard.until(|it| it.says("Get out of here."));
    yard.run(0.5);
    assert!(yard.shows(yard.smith) && yard.height_at(yard.face(yard.smith)) < 0.8 * height);
}

#[test]
fn a_choice_shows_the_chooser_and_remembers_what_was_chosen() {
    let mut yard = Yard::new();
    yard.world().resource_mut::<Blanks>().set("debt", 12);
    let choice = || {
        Choice::between([
            ChoiceOption::from("Pay {debt}").once().setting("paid"),
            "Run".into(),
            "Wait".into(),
        ])
    };
    let talk = yard.talk(|talk, _, smith| _ = talk.say(smith, LONG).say(smith, LONG).ask(choice()));
    yard.until(|it| it.options() == ["Pay 12", "Run", "Wait"]);
    yard.run(30.0);
    assert!(yard.shows(yard.hero) && yard.options().len() == 3);
    yard.tell(talk, |talk, _, _| {
        _ = talk.choose_option(0).ask(choice().within(3.0, 2)).end_conversation()
    });
    yard.until(|it| it.options() == ["Run", "Wait"]);
    assert!(yard.resource::<SequenceFlags>().is_set("paid"));
    yard.run(2.5);
    assert_eq!(yard.told()[2..], ["option 0"]);
    yard.until_idle();
    assert_eq!(yard.told()[2..], ["option 0", "option 2"]);
}

#[test]
fn a_skip_goes_to_the_next_choice_and_then_to_the_end() {
    let mut yard = Yard::new();
    let talk = yard.talk(|talk, hero, smith| {
        talk.say(smith, "a")
            .say(hero, "b")
            .ask(Choice::between(["Yes"]))
            .say(smith, "c")
            .say(hero, "d")
            .end_conversation();
    });
    yard.until(|it| it.says("a"));
    yard.skip();
    yard.run(0.5);
    assert_eq!(yard.options(), ["Yes"]);
    yard.tell(talk, |talk, _, _| _ = talk.choose_option(0));
    yard.until(|it| it.says("c"));
    yard.skip();
    yard.until_idle();
    assert_eq!(yard.told(), ["a skipped", "b skipped", "option 0", "c skipped", "d skipped"]);
    assert!(yard.heard().contains(&Heard::Finished(FinishReason::Skipped)));
}

#[test]
fn it_is_paused_and_cut_off_as_any_take() {
    let mut yard = Yard::new();
    let talk = yard.talk(|talk, hero, smith| _ = talk.say(smith, LONG).say(hero, "b"));
    yard.until(|it| it.says(LONG));
    yard.player().playback = Playback::Paused;
    yard.run(20.0);
    assert!(yard.says(LONG));
    yard.player().playback = Playback::Playing;
    yard.until(|it| it.says("b"));
    yard.despawn(talk);
    yard.step();
    assert!(yard.phase() == DirectorPhase::Idle && yard.line().is_none() && yard.eye() == HOME);

    let talk = yard.talk(|talk, _, smith| _ = talk.say(smith, LONG));
    yard.until(|it| it.says(LONG));
    yard.play(slider(4.0));
    yard.run(1.0);
    assert!(yard.line().is_none() && !yard.has::<Conversation>(talk));
}

#[test]
fn people_join_leave_and_are_despawned() {
    let mut yard = Yard::new();
    let (hero, smith, third) = (yard.hero, yard.smith, yard.person(0.0, -9.0));
    let talk = yard.talk(|talk, hero, smith| {
        talk.say(smith, LONG)
            .say(third, "May I come in?")
            .say(smith, "gone")
            .say(hero, "Where has he gone?");
    });
    yard.until(|it| it.says("May I come in?"));
    yard.run(1.0);
    assert!(yard.foot(third).length() < 3.5 && yard.shows(third));
    assert_eq!(yard.get::<Conversation>(talk).people(), [hero, smith, third]);
    yard.despawn(smith);
    yard.until(|it| it.says("Where has he gone?"));
    assert_eq!(yard.told()[2], "gone skipped");

    yard.tell(talk, |talk, hero, _| _ = talk.leave_conversation(third).say(hero, LONG));
    yard.until(|it| it.says(LONG));
    yard.insert(third, Transform::from_xyz(40.0, 0.0, 0.0));
    yard.run(1.0);
    assert_eq!(yard.foot(third).x, 40.0);
    yard.despawn(hero);
    yard.until_idle();
    assert!(yard.heard().contains(&Heard::Finished(FinishReason::Interrupted)));
}

#[test]
fn a_saved_one_goes_on_from_its_line_in_another_game() {
    let named = || {
        let mut yard = Yard::new();
        let people = [(yard.hero, "hero"), (yard.smith, "smith")];
        people.into_iter().for_each(|(it, name)| yard.insert(it, Name::new(name)));
        yard
    };
    let mut before = named();
    let talk = before.talk(|talk, hero, smith| {
        _ = talk.say(smith, "a").say(hero, LONG).say(smith, "c").end_conversation()
    });
    before.until(|it| it.says(LONG));
    let text = ron::to_string(&SavedTake::of(before.world(), talk).unwrap()).unwrap();

    let mut after = named();
    after.command(|commands| _ = commands.spawn_empty().resume_take(ron::from_str(&text).unwrap()));
    after.until(|it| it.says(LONG));
    assert_eq!(after.line().unwrap().speaker, Some(after.hero));
    after.until_idle();
    assert_eq!(after.told(), [LONG, "c"]);
}

#[test]
fn a_sequence_hands_over_at_a_wait_and_takes_over_again() {
    let mut yard = Yard::new();
    yard.play(crate::with_tracks([Track::of().clip(1.0, 1.0, Wait::default()).build()]));
    yard.run(4.0);
    assert_near(yard.eye(), [2.0, 0.0, 0.0]);
    yard.talk(|talk, hero, smith| _ = talk.say(smith, LONG).say(hero, "b").end_conversation());
    yard.until(|it| it.says(LONG));
    yard.run(0.5);
    assert!(yard.shows(yard.smith) && yard.eye().y > 0.5);
    yard.until(|it| {
        assert!(it.phase() == DirectorPhase::Shooting && it.eye() != HOME);
        it.eye().distance(Vec3::X * 3.0) < 0.1
    });
    assert_eq!(yard.told(), [LONG, "b"]);
}

#[test]
fn passers_by_leave_the_camera_alone_and_fade_with_distance() {
    let mut yard = Yard::new();
    let people = [yard.hero, yard.smith];
    let talk = yard.spawn(Conversation::between(people).without_camera());
    yard.tell(talk, |talk, _, smith| _ = talk.say(smith, LONG.repeat(4)));
    yard.run(1.0);
    let heard = [300.0, 14.0, 4.0].map(|z| {
        yard.game.insert(yard.game.camera, Transform::from_xyz(1.0, 0.0, z));
        yard.run(0.25);
        assert_eq!((yard.phase(), yard.eye().z), (DirectorPhase::Idle, z));
        (yard.line().unwrap().audibility, yard.resource::<ActiveTexts>().blocks.len())
    });
    assert_eq!(heard, [(0.0, 0), (0.5, 1), (1.0, 1)]);
}

#[test]
fn the_camera_leaves_a_shot_that_something_has_come_into() {
    let mut yard = Yard::new();
    yard.talk(|talk, hero, smith| {
        _ = talk.say(hero, LONG).say(hero, LONG).say(smith, "Well, I never did.")
    });
    yard.run(15.0);
    let (eye, face) = (yard.eye(), yard.face(yard.smith));
    let middle = eye.lerp(face, 0.4).with_y(0.0);
    yard.block(middle.into(), [0.4, 2.2, 0.4]);
    yard.run(0.5);
    let (from, to) = (yard.eye().xz(), face.xz());
    assert!((0..=50).all(|it| from.lerp(to, it as f32 / 50.0).distance(middle.xz()) > 0.2));
    assert!(yard.shows(yard.smith) && yard.eye() != HOME);
}

#[test]
fn where_nothing_is_clear_it_stays_with_the_gameplay_camera() {
    let mut yard = Yard::new();
    for along in (-40..40).map(|it| it as f32 * 0.4 + 0.1) {
        yard.block([along, -9.0, 0.0], [0.02, 40.0, 40.0]);
        yard.block([0.0, -9.0, along], [40.0, 40.0, 0.02]);
    }
    yard.talk(|talk, hero, smith| _ = talk.say(smith, LONG).say(hero, "b"));
    yard.until(|it| {
        assert_near(it.eye(), HOME);
        it.says("b")
    });
}

#[test]
fn in_2d_it_pans_and_zooms_and_turns_nobody() {
    let mut yard = Yard::new();
    [yard.hero, yard.smith].into_iter().for_each(|mesh| yard.despawn(mesh));
    yard.use_camera(CameraKind::Flat);
    let places = [100.0, 160.0].map(|x| Transform::from_xyz(x, 20.0, 0.0));
    [yard.hero, yard.smith] =
        places.map(|it| yard.spawn((it, Sprite::sized(Vec2::new(16.0, 32.0)))));
    let whole = yard.height_at(Vec3::ZERO);
    yard.talk(|talk, hero, smith| _ = talk.say(hero, LONG).say(smith, "Well, I never did."));
    yard.run(9.0);
    assert!(yard.height_at(Vec3::ZERO) < 0.7 * whole && (130.0..160.0).contains(&yard.eye().x));
    assert!(yard.view().rotation.is_near_identity());
    assert_eq!([yard.hero, yard.smith].map(|it| *yard.get::<Transform>(it)), places);
}

#[test]
fn what_was_played_is_an_ordinary_sequence_that_gives_the_same_film() {
    let film = |yard: &mut Yard| {
        [LONG, "Look again, then.", "I will, if you say so."].map(|text| {
            yard.until(|it| it.says(text));
            yard.run(1.25);
            yard.eye()
        })
    };
    let mut yard = Yard::new();
    yard.talk(|talk, hero, smith| {
        talk.say(smith, LONG)
            .say(hero, "Look again, then.")
            .say(smith, "I will, if you say so.")
            .end_conversation();
    });
    let live = film(&mut yard);
    yard.until_idle();
    let LastConversation { sequence, casting, .. } = yard.resource::<LastConversation>().clone();
    let sequence = yard.add(ron::from_str(&ron::to_string(&sequence).unwrap()).unwrap());
    yard.command(|commands| _ = commands.start_take(Play::new(sequence)).insert(casting));
    let again = film(&mut yard);
    assert!(live.iter().zip(again).all(|(a, b)| a.distance(b) < 0.25), "{live:?} and {again:?}");
}

proptest::proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn whatever_the_game_does_it_ends_and_gives_the_camera_back(
        deeds in proptest::collection::vec((0..11u8, 0..4usize, 0..6u8), 1..25),
    ) {
        let mut yard = Yard::new();
        let people = [yard.hero, yard.smith, yard.person(0.0, 3.0), yard.person(7.0, 0.0)];
        let talk = yard.talk(|_, _, _| {});
        for (deed, who, frames) in deeds {
            let person = people[who];
            yard.command(|commands| {
                let Ok(mut talk) = commands.get_entity(talk) else { return };
                match deed {
                    0..4 => _ = talk.say(person, "Well, well."),
                    4 => _ = talk.ask(Choice::between(["a", "b"]).within(1.0, 1)),
                    5 => _ = talk.join_conversation(person),
                    6 => _ = talk.leave_conversation(person),
                    7 => _ = talk.skip_take(),
                    8 => _ = talk.continue_take(),
                    9 => _ = talk.choose_option(who),
                    _ => _ = commands.get_entity(person).map(|mut it| it.despawn()),
                }
            });
            yard.run(f32::from(frames) * FRAME);
        }
        yard.command(|commands| _ = commands.get_entity(talk).map(|mut it| _ = it.end_conversation()));
        yard.until(|it| !it.has::<Conversation>(talk));
        yard.until_idle();
        proptest::prop_assert!(yard.eye() == HOME && yard.line().is_none());
    }
}
