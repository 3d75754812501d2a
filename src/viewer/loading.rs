//! A scene on its way to the screen: read and planned on a thread, then uploaded between frames.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::jobs::{Job, Reporter, Wake};
use crate::render::{Renderer, ScenePlan, Upload};
use crate::scene::{LoadError, LoadStage, Scene};
use crate::study::{SceneRef, Study};

/// How long one frame may upload for. A small scene needs less, and so shows in the frame that it arrives.
const UPLOAD_PER_FRAME: Duration = Duration::from_millis(20);
/// The share of the progress bar at which the thread's work ends and the upload begins.
const UPLOAD_START: f32 = 0.85;

/// A scene, and the pose that its study asked for.
pub struct Loaded {
    pub scene: Scene,
    pub posed: SceneRef,
}

/// Dropping it cancels the load.
pub struct Loading {
    job: Option<Job<Result<(Loaded, ScenePlan), LoadError>>>,
    upload: Option<(Loaded, Upload)>,
    name: String,
    wake: Wake,
}

impl Loading {
    /// Starts loading `study`'s scene.
    pub fn start(study: &Study, wake: &Wake) -> Self {
        let (name, study) = (study.source.name(), study.clone());
        let job = Job::spawn(wake, move |reporter| read(&study, reporter));
        Self { job: Some(job), upload: None, name, wake: wake.clone() }
    }

    /// The share that is done and what is being done, until the load has ended.
    pub fn progress(&self) -> Option<(f32, String)> {
        let uploading = |(_, upload): &(_, Upload)| {
            (UPLOAD_START + (1.0 - UPLOAD_START) * upload.share(), format!("{}: uploading", self.name))
        };
        self.job.as_ref().map(Job::progress).or_else(|| self.upload.as_ref().map(uploading))
    }

    /// Does one frame's share of the work. Once that gives a scene, `renderer` holds it in place of the last.
    pub fn advance(&mut self, renderer: &mut Renderer) -> Option<Result<Loaded, LoadError>> {
        let crashed = |crash| Err(LoadError::new(Path::new(&self.name), &crash));
        match Job::finished(&mut self.job).map(|result| result.unwrap_or_else(crashed)) {
            Some(Ok((loaded, plan))) => self.upload = Some((loaded, renderer.start_upload(plan))),
            Some(Err(error)) => return Some(Err(error)),
            None => {}
        }
        let (loaded, mut upload) = self.upload.take()?;
        if upload.advance(UPLOAD_PER_FRAME).is_ok() && !upload.is_done() {
            self.upload = Some((loaded, upload));
            (self.wake)();
            return None;
        }
        // What found no room beside the old scene may without it. If not, the first frame fails too, and says why.
        renderer.finish_upload(upload).ok();
        Some(Ok(loaded))
    }
}

fn read(study: &Study, reporter: &Reporter) -> Result<(Loaded, ScenePlan), LoadError> {
    let scene = study.source.load(study.scene.index, &|stage, share| {
        let (start, span) = match stage {
            LoadStage::Reading => (0.0, 0.15),
            LoadStage::Decoding => (0.15, 0.75),
            LoadStage::Assembling => (0.9, 0.1),
        };
        reporter.report(UPLOAD_START * (start + span * share), &format!("{}: {stage}", study.source.name()));
        reporter.checkpoint()
    })?;
    let posed = SceneRef(Arc::new(scene.pose(&study.scene.pose(&scene))));
    let plan = ScenePlan::new(&posed);
    Ok((Loaded { scene, posed }, plan))
}
