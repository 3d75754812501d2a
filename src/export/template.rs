//! Fills the templates in `assets/`.

use include_dir::{Dir, include_dir};
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};

use crate::technique::significant;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/templates");

/// The text of the template at `path` in `assets/templates/`, if there is one.
pub fn find(path: &str) -> Option<&'static str> {
    TEMPLATES.get_file(path)?.contents_utf8()
}

/// Fills the template at `path`. HTML escapes what it is given; elsewhere, names must go through `quoted`.
pub fn fill(path: &str, context: &impl serde::Serialize) -> Result<String, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_loader(|path| Ok(find(path).map(str::to_owned)));
    environment
        .set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build()?);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment
        .set_auto_escape_callback(|path| if path.ends_with(".html") { AutoEscape::Html } else { AutoEscape::None });
    environment.add_filter("quoted", |text: &str| quoted(text));
    environment.add_filter("digits", |number: f64, digits: usize| (significant(number, digits) + 0.0).to_string());
    environment.get_template(path)?.render(Value::from(minijinja::value::Serde(context)))
}

/// `text` as one quoted line of ASCII, which cannot end a `//` comment, a Markdown span or a `<script>`.
fn quoted(text: &str) -> String {
    let escape = |character: char| match character {
        '<' | '`' | '|' => character.escape_unicode().to_string(),
        '\'' => character.to_string(),
        _ => character.escape_default().to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
