//! Parameters with their values, as the panel, keys and files reach them.

use super::{Condition, Parameter, Value};

/// A named group of parameters with their present values. `name.parameter` is a key.
pub trait Section {
    /// The first part of its keys.
    fn name(&self) -> &str;

    /// Its declarations.
    fn parameters(&self) -> &[Parameter];

    /// The value of the parameter at `index`.
    fn value(&self, index: usize) -> Value;

    /// Stores a value that the parameter at `index` accepts.
    fn assign(&mut self, index: usize, value: Value);

    /// Where the parameter called `name` is.
    fn index_of(&self, name: &str) -> Option<usize> {
        self.parameters().iter().position(|parameter| parameter.name == name)
    }

    /// The key of the parameter at `index`.
    fn key(&self, index: usize) -> String {
        format!("{}.{}", self.name(), self.parameters()[index].name)
    }

    /// The first of `conditions` that this section's values do not meet.
    fn unmet<'a>(&self, conditions: &'a [Condition]) -> Option<&'a Condition> {
        conditions.iter().find(|condition| {
            self.index_of(&condition.parameter)
                .is_none_or(|index| !condition.any_of.contains(&self.value(index).to_string()))
        })
    }
}
