//! Which change of the map would help, found by trying each.

use super::jury::{Jury, Trial};
use crate::measure::MeasureError;
use crate::render::RenderError;
use crate::study::{DepthFormat, Fit, MapSettings};

/// A change is worth naming if it lowers the cost by this share.
const WORTHWHILE_GAIN: f64 = 0.05;

impl Jury<'_, '_> {
    /// A sentence on the change of map that most improves `tuned`.
    pub fn advise(&mut self, tuned: &Trial) -> Result<String, MeasureError> {
        let (task, map) = (&mut *self.task, &tuned.variant.map);
        let size = 2 * task.renderer.shadow(task.shot, &tuned.variant, task.study.picture.size())?.fit().size;
        let cascades = (map.cascades + 2).min(8);
        let mut changes = vec![(format!("map.size={size}"), MapSettings { size: Some(size), ..map.clone() })];
        if map.format == DepthFormat::Fixed16 {
            changes.push(("map.format=24".to_owned(), MapSettings { format: DepthFormat::Fixed24, ..map.clone() }));
        }
        // A manual frustum stands for an engine's, which cannot follow the camera.
        if map.fit != Fit::Manual {
            let closer = MapSettings { fit: Fit::Visible, cascades, ..map.clone() };
            changes.push((format!("map.fit=visible map.cascades={cascades}"), closer));
        }

        let (mut best, mut advice) = (tuned.verdict, None);
        for (assignments, map) in changes {
            let mut variant = tuned.variant.clone();
            variant.map = map;
            match self.try_out(variant) {
                Ok(trial) if trial.verdict.beats(best, WORTHWHILE_GAIN) => {
                    (best, advice) = (trial.verdict, Some(assignments));
                }
                // A map that this driver cannot hold is no advice.
                Ok(_) | Err(MeasureError::Render(RenderError::MapTooLarge { .. } | RenderError::Gl(_))) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(match advice {
            Some(assignments) => format!(
                "Of the changes of map that were tried, {assignments} helps most: with the same values it leaves \
                 {:.3}% speckle. Set it and tune again.",
                best.speckle
            ),
            None => format!(
                "No change of map that was tried, up to map.size={size}, helps with these values. Unlock or add a \
                 bias, or use a narrower filter."
            ),
        })
    }
}
