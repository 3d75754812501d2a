//! Asks for a path: typed, or through the system's own dialog where there is one.

use std::path::{Path, PathBuf};

use egui::{Context, Id, Key, Modal, TextEdit};
use rfd::AsyncFileDialog;

use super::theme;
use super::widgets::{Explain as _, button, main_button};
use crate::jobs::{Job, Wake};
use crate::study::Study;

/// Scenes come first, then studies, then screenshots.
pub const OPENED_EXTENSIONS: [&str; 4] = ["glb", "gltf", "toml", "png"];

/// What a path is wanted for.
pub enum Errand {
    Open,
    /// The scene of this study, which came from that file, is not where it was.
    Locate(Box<Study>, Option<PathBuf>),
    SaveStudy,
    ScreenshotFolder,
    ExportFolder,
    Report,
    TechniqueFolder,
}

impl Errand {
    /// The dialog's title and the label of its button.
    fn words(&self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("Open a scene, a study or a screenshot", "Open file"),
            Self::Locate(..) => ("The scene is no longer here. Where is it now?", "Open file"),
            Self::SaveStudy => ("Save the study", "Save study"),
            Self::ScreenshotFolder => ("Save screenshots in", "Choose folder"),
            Self::ExportFolder => ("Export into", "Choose folder"),
            Self::Report => ("Save a report", "Save report"),
            Self::TechniqueFolder => ("The folder of your own techniques", "Choose folder"),
        }
    }

    /// The extension of the file that is written, if one is.
    fn written_extension(&self) -> Option<&'static str> {
        match self {
            Self::SaveStudy => Some("toml"),
            Self::Report => Some("html"),
            _ => None,
        }
    }
}

pub struct PathDialog {
    errand: Errand,
    text: String,
    browsing: Option<Job<Option<PathBuf>>>,
    /// Whether the system's dialog has come back with nothing.
    browsed_in_vain: bool,
    /// Whether the field is about to take the keyboard, with its text selected.
    wants_focus: bool,
}

impl PathDialog {
    pub fn new(errand: Errand, start: &Path) -> Self {
        Self { errand, text: start.display().to_string(), browsing: None, browsed_in_vain: false, wants_focus: true }
    }

    pub fn wants_a_file_to_open(&self) -> bool {
        matches!(self.errand, Errand::Open | Errand::Locate(..))
    }

    pub fn into_errand(self) -> Errand {
        self.errand
    }

    /// Shows the dialog in `slot`, if there is one. When it is answered, it is removed and the answer returned.
    pub fn show(slot: &mut Option<Self>, context: &Context, wake: &Wake) -> Option<(Errand, PathBuf)> {
        let dialog = slot.as_mut()?;
        let browsed = Job::finished(&mut dialog.browsing).map(Result::unwrap_or_default);
        if browsed == Some(None) {
            (dialog.browsed_in_vain, dialog.wants_focus) = (true, true);
        }
        let frame = egui::Frame::popup(&context.global_style()).inner_margin(14);
        let response = Modal::new(Id::unique("path")).frame(frame).show(context, |ui| dialog.contents(ui, wake));
        let should_close = response.should_close();
        let browsed = browsed.flatten().inspect(|path| dialog.text = path.display().to_string());
        // The system's dialog has confirmed only the very name that it returned.
        let chosen = browsed.filter(|path| *path == dialog.completed(path)).or(response.inner);
        let dialog = slot.take_if(|_| chosen.is_some() || should_close)?;
        Some((dialog.errand, chosen?))
    }

    fn contents(&mut self, ui: &mut egui::Ui, wake: &Wake) -> Option<PathBuf> {
        let (title, action) = self.errand.words();
        ui.heading(title);
        ui.set_width((ui.ctx().content_rect().width() - 80.0).clamp(100.0, 560.0));
        let field = TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).hint_text("Type or paste a path");
        let mut field = field.show(ui);
        field.response.response.clone().explain("A full path, or one from the working folder. ~ is your home folder.");
        if std::mem::take(&mut self.wants_focus) {
            field.response.request_focus();
            field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
            field.state.store(ui.ctx(), field.response.id);
        }
        // File managers put quotes round a path that is copied.
        let typed = Path::new(self.text.trim().trim_matches(['"', '\'']));
        let at_home = std::env::home_dir().zip(typed.strip_prefix("~").ok()).map(|(home, rest)| home.join(rest));
        let path = self.completed(at_home.as_deref().unwrap_or(typed));
        let replaces = self.errand.written_extension().is_some() && path.exists();
        if replaces {
            ui.colored_label(theme::ACCENT, format!("{} exists.", path.display()));
        }
        if self.browsed_in_vain {
            ui.colored_label(theme::ACCENT, "If no dialog appeared, this system has none. Type the path instead.");
        } else if self.wants_a_file_to_open() {
            ui.weak("A .glb or .gltf file, a .toml study, or a .png that Shadowlab saved. You can also drop it here.");
        }
        let is_entered = !replaces && field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let buttons = |ui: &mut egui::Ui| {
            let browse = ui.add_enabled(self.browsing.is_none(), egui::Button::new("Browse…"));
            if browse.explain("Use the system's file dialog.").clicked() {
                self.browse(&path, wake);
            }
            let is_confirmed = if replaces {
                main_button(ui, "Replace", "Write over the file that is there.")
            } else {
                main_button(ui, action, "Use this path (Enter).")
            };
            if button(ui, "Cancel", "Close this, and change nothing (Esc).") {
                ui.close();
            }
            is_confirmed
        };
        ((ui.horizontal(buttons).inner || is_entered) && !self.text.trim().is_empty()).then_some(path)
    }

    /// `path` with the extension that the errand writes, so that a study can never replace a scene.
    fn completed(&self, path: &Path) -> PathBuf {
        match self.errand.written_extension() {
            Some(wanted) if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted)) => {
                path.with_added_extension(wanted)
            }
            _ => path.to_owned(),
        }
    }

    /// The dialog is made here, as macOS requires, and only awaited elsewhere.
    fn browse(&mut self, start: &Path, wake: &Wake) {
        let folder = if start.is_dir() { start.to_owned() } else { crate::disk::folder_of(start) };
        let dialog = AsyncFileDialog::new().set_title(self.errand.words().0).set_directory(folder);
        let choice: std::pin::Pin<Box<dyn Future<Output = _> + Send>> =
            match (&self.errand, self.errand.written_extension()) {
                (_, Some(extension)) => Box::pin(
                    dialog
                        .add_filter(extension, &[extension])
                        .set_file_name(start.file_name().unwrap_or_default().to_string_lossy())
                        .save_file(),
                ),
                (Errand::Open | Errand::Locate(..), _) => {
                    // Linux's dialogs match extensions by case.
                    let extensions =
                        OPENED_EXTENSIONS.map(|extension| [extension.to_owned(), extension.to_uppercase()]).concat();
                    Box::pin(dialog.add_filter("Scenes and studies", &extensions).pick_file())
                }
                _ => Box::pin(dialog.pick_folder()),
            };
        self.browsing = Some(Job::spawn(wake, |_| pollster::block_on(choice).map(PathBuf::from)));
    }
}

pub fn working_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}
