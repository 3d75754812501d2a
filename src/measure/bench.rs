//! Times the frames that the window draws while the user drags something.

use std::time::{Duration, Instant};

use glam::Quat;
use image::RgbaImage;

use super::Timing;
use crate::gl::{Format, Gl, Target, TargetShape};
use crate::render::{Arrangement, Frame, References, RenderError, Renderer};
use crate::study::{Shot, Study, angles_of};
use crate::technique::{Kind, Value};

/// The sway in radians, about 3 degrees: every frame differs, yet the view stays the scene's.
const SWAY: f32 = 0.05;
const WARM_UP_FRAMES: i32 = 3;
/// Interactions take turns, so that a burst of other work on the machine cannot fall on one of them alone.
const TURNS: usize = 5;
/// A turn goes on until it has this many frames and its budget is spent, or until it has the most.
const LEAST_FRAMES: usize = 2;
const MOST_FRAMES: usize = 15;
const BUDGET: Duration = Duration::from_millis(400);

/// Something that the user drags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interaction {
    /// The light, which redraws the map.
    Light,
    /// The camera.
    Camera,
    /// The active variant's first bias amount.
    Slider,
}

impl Interaction {
    /// Every interaction.
    pub const ALL: [Self; 3] = [Self::Light, Self::Camera, Self::Slider];

    /// Its name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Light => "light",
            Self::Camera => "camera",
            Self::Slider => "slider",
        }
    }

    /// `study` at `sway` (-1 to 1) of the drag. The light and the camera swing about the vertical axis.
    fn apply(self, study: &Study, shot: &Shot, sway: f32) -> Study {
        let (mut study, turn) = (study.clone(), Quat::from_rotation_y(SWAY * sway));
        match self {
            Self::Light => {
                study.light.azimuth = Some(angles_of(turn * -shot.light.direction).0.into());
                study.light.position = Some(shot.in_file(turn * shot.light.position));
            }
            Self::Camera => {
                study.camera.position = Some(shot.in_file(turn * shot.camera.position));
                study.camera.target = Some(shot.in_file(turn * shot.target));
            }
            Self::Slider => {
                // With no bias, the first slider is the filter's or the casters'.
                let first_slider = study.active_mut().sections_mut().find_map(|section| {
                    let range_at = |index: usize| {
                        if let Kind::Number(range) = section.parameters()[index].kind {
                            Some((index, range))
                        } else {
                            None
                        }
                    };
                    (0..section.parameters().len()).find_map(range_at).map(|(index, range)| (section, index, range))
                });
                if let Some((section, index, range)) = first_slider {
                    let start = section.value(index).number().filter(|&start| start > 0.0).unwrap_or(range.at(0.5));
                    section.assign(
                        index,
                        Value::Number((start * f64::from(1.0 + 0.9 * sway)).clamp(range.min, range.max)),
                    );
                }
            }
        }
        study
    }
}

/// The timed frames of one interaction.
pub struct Drag {
    /// What was dragged.
    pub interaction: Interaction,
    times: Vec<Duration>,
    /// The first two, with their studies.
    pub pictures: Vec<(Study, RgbaImage)>,
}

impl Drag {
    /// The time of a frame, over all turns.
    pub fn timing(&self) -> Timing {
        Timing::of(self.times.iter().copied())
    }
}

/// A renderer with a stand-in for the window.
pub struct Bench {
    renderer: Renderer,
    window: Target,
}

impl Bench {
    /// A window of the study's picture size, with nothing compiled or cached.
    pub fn new(gl: &Gl, study: &Study) -> Result<Self, RenderError> {
        Ok(Self {
            renderer: Renderer::new(gl),
            window: Target::new(gl, TargetShape::color(study.picture.size(), Format::Rgba8))?,
        })
    }

    /// Draws a frame as the window does, and waits until the GPU has finished it.
    pub fn frame(&mut self, study: &Study, shot: &Shot) -> Result<(), RenderError> {
        let frame = Frame { study, shot, references: &References::default() };
        for (placement, picture) in self.renderer.draw(frame, &Arrangement::new(study, self.window.shape().size))? {
            picture.copy_to(placement.from, &self.window, placement.to);
        }
        self.renderer.gl().finish();
        Ok(())
    }

    /// Times a drag of each of `interactions`.
    pub fn drag<const N: usize>(
        &mut self,
        interactions: [Interaction; N],
        study: &Study,
        shot: &Shot,
    ) -> Result<[Drag; N], RenderError> {
        let mut drags = interactions.map(|interaction| Drag { interaction, times: Vec::new(), pictures: Vec::new() });
        for _ in 0..TURNS {
            drags.iter_mut().try_for_each(|drag| self.take_turn(drag, study, shot))?;
        }
        Ok(drags)
    }

    fn take_turn(&mut self, drag: &mut Drag, study: &Study, shot: &Shot) -> Result<(), RenderError> {
        let mut times = Vec::new();
        for step in -WARM_UP_FRAMES.. {
            let start = Instant::now();
            let study = drag.interaction.apply(study, shot, (0.7 * (step as f32 + drag.times.len() as f32)).sin());
            self.frame(&study, &Shot::new(&study, shot.scene.0.clone()))?;
            times.extend((step >= 0).then(|| start.elapsed()));
            if step >= 0 && drag.pictures.len() < LEAST_FRAMES {
                let size = self.window.shape().size;
                let picture = RgbaImage::from_vec(size.x, size.y, self.window.read_all::<[u8; 4]>().into_flattened());
                drag.pictures.extend(picture.map(|picture| (study, picture)));
            }
            if times.len() >= MOST_FRAMES || (times.len() >= LEAST_FRAMES && times.iter().sum::<Duration>() >= BUDGET) {
                break;
            }
        }
        drag.times.extend(times);
        Ok(())
    }
}
