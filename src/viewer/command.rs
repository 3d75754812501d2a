//! The commands that keys and buttons give.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use crate::study::Direction;

/// Something that the user can ask for by key or by button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Open,
    Save,
    SaveAs,
    Step(Direction),
    Screenshot,
    CopyPicture,
    FrameAll,
    ResetCamera,
    Flip,
    NextView,
    ToggleTruth,
    ToggleLoupe,
    ToggleOutliner,
    TogglePlay,
    ToggleHelp,
    Dismiss,
    Activate(usize),
}

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// In the order that they are listed. One with no text is not.
pub const SHORTCUTS: [(Command, Modifiers, Key, &str); 22] = [
    (Command::Open, Modifiers::COMMAND, Key::O, "Open"),
    (Command::Save, Modifiers::COMMAND, Key::S, "Save the study"),
    (Command::SaveAs, COMMAND_SHIFT, Key::S, "Save the study as"),
    (Command::Step(Direction::Back), Modifiers::COMMAND, Key::Z, "Undo"),
    (Command::Step(Direction::Forward), COMMAND_SHIFT, Key::Z, "Redo"),
    (Command::Step(Direction::Forward), Modifiers::COMMAND, Key::Y, ""),
    (Command::Screenshot, Modifiers::NONE, Key::F12, "Save a screenshot"),
    (Command::CopyPicture, Modifiers::SHIFT, Key::F12, "Copy the picture"),
    (Command::FrameAll, Modifiers::NONE, Key::F, "Frame the scene"),
    (Command::ResetCamera, Modifiers::NONE, Key::Home, "Back to the file's camera"),
    (Command::Flip, Modifiers::NONE, Key::Space, "Flip between two panes"),
    (Command::NextView, Modifiers::NONE, Key::V, "Shaded, mask and error views in turn"),
    (Command::ToggleTruth, Modifiers::NONE, Key::T, "The truth as a pane"),
    (Command::ToggleLoupe, Modifiers::NONE, Key::L, "The loupe"),
    (Command::ToggleOutliner, Modifiers::NONE, Key::O, "The outliner"),
    (Command::TogglePlay, Modifiers::NONE, Key::P, "Play or pause the animation"),
    (Command::Dismiss, Modifiers::NONE, Key::Escape, "Close windows and messages"),
    (Command::ToggleHelp, Modifiers::NONE, Key::Questionmark, "This list"),
    (Command::Activate(0), Modifiers::NONE, Key::Num1, ""),
    (Command::Activate(1), Modifiers::NONE, Key::Num2, ""),
    (Command::Activate(2), Modifiers::NONE, Key::Num3, ""),
    (Command::Activate(3), Modifiers::NONE, Key::Num4, ""),
];

/// The commands whose keys were pressed, apart from those that a dialog or a widget has a use for.
pub fn pressed(context: &Context) -> Vec<Command> {
    let is_free = |command| match command {
        Command::Screenshot | Command::CopyPicture => true,
        _ if is_in_dialog(context) => false,
        Command::Open | Command::Save | Command::SaveAs => true,
        Command::Flip | Command::Dismiss => !context.egui_wants_keyboard_input() && !egui::Popup::is_any_open(context),
        _ => !context.text_edit_focused(),
    };
    let is_pressed = |modifiers, key| {
        let is_pressed = context.input_mut(|input| input.consume_key(modifiers, key));
        // Otherwise the S of Ctrl+S would fly the camera if Ctrl were let go first.
        context.input_mut(|input| input.keys_down.retain(|&down| !is_pressed || down != key));
        is_pressed
    };
    // egui ignores a Shift that was not asked for, so the shortcuts that have it are tried first.
    let mut shortcuts = SHORTCUTS;
    shortcuts.sort_by_key(|(_, modifiers, ..)| !modifiers.shift);
    shortcuts
        .into_iter()
        .filter(|&(command, modifiers, key, _)| is_free(command) && is_pressed(modifiers, key))
        .map(|(command, ..)| command)
        .collect()
}

/// The text that was pasted, unless that was into a field or a dialog.
pub fn pasted(context: &Context) -> Option<String> {
    let text = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
    let is_free = !context.text_edit_focused() && !is_in_dialog(context);
    context.input(|input| input.events.iter().find_map(text)).filter(|_| is_free)
}

/// Whether a dialog has the keys to itself.
pub fn is_in_dialog(context: &Context) -> bool {
    context.memory(|memory| memory.top_modal_layer().is_some())
}

/// How the shortcut for `command` is written on this system.
pub fn shortcut(context: &Context, command: Command) -> String {
    let found = SHORTCUTS.iter().find(|(other, ..)| *other == command);
    found
        .map(|&(_, modifiers, key, _)| context.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
        .unwrap_or_default()
        .replace("Questionmark", "?")
}
