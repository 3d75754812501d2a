//! Takes out of a function the branches that its constants rule out, so that an export reads as if it
//! had been written for its one case. Whatever is not understood is left as it is.

use std::ops::Range;

use super::glsl::{Token, tokens};

/// The value of a condition that holds no `&&`, `||` or leading `!`, if constants alone decide it.
pub type Known<'a> = &'a dyn Fn(&str) -> Option<bool>;

/// `text` without the `if`s and `?:`s that `known` decides.
pub fn prune(text: &str, known: Known<'_>) -> String {
    let mut text = text.to_owned();
    while let Some((range, replacement)) = (Code { text: &text, tokens: tokens(&text).collect(), known }).first_edit() {
        text.replace_range(range, &replacement);
    }
    text
}

struct Code<'a> {
    text: &'a str,
    /// Each with its offset in `text`. Other indices here are into this list.
    tokens: Vec<(usize, Token<'a>)>,
    known: Known<'a>,
}

type Edit = (Range<usize>, String);

impl Code<'_> {
    fn first_edit(&self) -> Option<Edit> {
        (1..self.tokens.len()).find_map(|index| match self.tokens[index].1 {
            Token::Word("if") => self.resolve_if(index),
            Token::Symbol('?') => self.resolve_choice(index),
            _ => None,
        })
    }

    fn resolve_if(&self, start: usize) -> Option<Edit> {
        // As the body of a loop or of an `else`, it cannot simply vanish.
        matches!(self.tokens[start - 1].1, Token::Symbol(';' | '{' | '}')).then_some(())?;
        let close = self.find_outside_brackets(start + 2, |token| token == Token::Symbol(')'))?;
        let holds = self.decide(start + 2..close)?;
        let then = close + 1..self.statement_end(close + 1)?;
        let otherwise = match self.tokens.get(then.end + 1)?.1 {
            Token::Word("else") => Some(then.end + 2..self.statement_end(then.end + 2)?),
            _ => None,
        };
        let end = otherwise.as_ref().unwrap_or(&then).end;
        let edit = match if holds { Some(then) } else { otherwise } {
            // The comment above a statement goes with it.
            None => (self.line_end_after(start - 1).min(self.offset(start))..self.offset(end) + 1, String::new()),
            Some(kept) => {
                let returns = self.tokens[kept.start].1 == Token::Word("return");
                let last = if returns {
                    self.find_outside_brackets(end, |token| token == Token::Symbol('}'))? - 1
                } else {
                    end
                };
                let statement = &self.text[self.offset(kept.start)..=self.offset(kept.end)];
                (self.offset(start)..self.offset(last) + 1, statement.to_owned())
            }
        };
        // Directives and labels do not nest as statements do.
        let removed = &self.text[edit.0.clone()];
        (!["#", "case ", "default:"].iter().any(|mark| removed.contains(mark))).then_some(edit)
    }

    fn resolve_choice(&self, mark: usize) -> Option<Edit> {
        let is_assignment = |offset: usize| {
            !self.text[..offset].ends_with(['=', '<', '>', '!']) && !self.text[offset + 1..].starts_with('=')
        };
        let mut depth = 0;
        let before = (0..mark).rev().find(|&index| {
            let (offset, token) = self.tokens[index];
            depth += i32::from(matches!(token, Token::Symbol(')' | ']')));
            depth -= i32::from(matches!(token, Token::Symbol('(' | '[')));
            let separates = matches!(token, Token::Word("return") | Token::Symbol(',' | ';' | '?' | ':' | '{' | '}'));
            depth < 0 || (depth == 0 && (separates || (token == Token::Symbol('=') && is_assignment(offset))))
        })?;
        let holds = self.decide(before + 1..mark)?;
        let colon = self.operand_end(mark + 1)?;
        let end = self.operand_end(colon + 1)?;
        let (after, until) = if holds { (mark, colon) } else { (colon, end) };
        let kept = self.text[self.offset(after) + 1..self.offset(until)].trim();
        let whole = self.offset(before + 1)..self.text[..self.offset(end)].trim_end().len();
        (!self.text[whole.clone()].contains("//")).then(|| (whole, kept.to_owned()))
    }

    /// The value of the condition in `range`, if constants decide it before anything else would be evaluated.
    fn decide(&self, range: Range<usize>) -> Option<bool> {
        let condition = &self.text[self.offset(range.start - 1) + 1..self.offset(range.end)];
        let condition = if let Token::Word(word) = self.tokens[range.start - 1].1 {
            &condition[word.len() - 1..]
        } else {
            condition
        };
        if condition.contains('?') || (condition.contains("||") && condition.contains('(')) {
            return None;
        }
        let operand = |text: &str| match text.trim().strip_prefix('!') {
            Some(negated) => (self.known)(negated).map(|holds| !holds),
            None => (self.known)(text.trim()),
        };
        let all = |text: &str| text.split("&&").map(operand).find(|holds| *holds != Some(true)).unwrap_or(Some(true));
        condition.split("||").map(all).find(|holds| *holds != Some(false)).unwrap_or(Some(false))
    }

    /// The last token of the block or plain statement at `start`.
    fn statement_end(&self, start: usize) -> Option<usize> {
        match self.tokens.get(start)?.1 {
            Token::Symbol('{') => self.find_outside_brackets(start + 1, |token| token == Token::Symbol('}')),
            Token::Word("if" | "for" | "while" | "do" | "switch") => None,
            _ => self.find_outside_brackets(start, |token| token == Token::Symbol(';')),
        }
    }

    /// The token that ends the operand of a `?:` at `start`, which may hold more of them.
    fn operand_end(&self, start: usize) -> Option<usize> {
        let mut open_choices = 0;
        self.find_outside_brackets(start, |token| {
            open_choices += i32::from(token == Token::Symbol('?')) - i32::from(token == Token::Symbol(':'));
            open_choices < 0 || matches!(token, Token::Symbol(')' | ']' | ',' | ';'))
        })
    }

    fn find_outside_brackets(&self, start: usize, mut is_wanted: impl FnMut(Token<'_>) -> bool) -> Option<usize> {
        let mut depth = 0;
        (start..self.tokens.len()).find(|&index| {
            let token = self.tokens[index].1;
            let is_found = depth == 0 && is_wanted(token);
            depth += i32::from(matches!(token, Token::Symbol('(' | '[' | '{')));
            depth -= i32::from(matches!(token, Token::Symbol(')' | ']' | '}')));
            is_found
        })
    }

    fn line_end_after(&self, index: usize) -> usize {
        self.text[self.offset(index)..].find('\n').map_or(self.text.len(), |length| self.offset(index) + length)
    }

    fn offset(&self, index: usize) -> usize {
        self.tokens[index].0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pruned(body: &str) -> String {
        let known = |text: &str| {
            [("YES", true), ("NO", false), ("N == 1", true)].iter().find(|(own, _)| *own == text).map(|pair| pair.1)
        };
        let function = prune(&format!("float f() {{ {body} }}"), &known);
        function["float f() {".len()..function.len() - 1].split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn decided_branches_go() {
        for (before, after) in [
            ("if (NO) a(); b();", "b();"),
            ("if (YES) a(); else b(); c();", "a(); c();"),
            ("if (!YES) { a(); } else { b(); }", "{ b(); }"),
            ("if (NO && x(1)) a(); b();", "b();"),
            ("if (NO || N == 1) return 0.0; b(); if (x) { c(); } return 1.0;", "return 0.0;"),
            ("a();\n// Why.\nif (NO) b();\nc();", "a(); c();"),
            ("return YES ? 1.0 : g(x ? 2.0 : 3.0, 4);", "return 1.0;"),
            ("x += (NO ? a : 1.0) / b;", "x += (1.0) / b;"),
            ("x = y ? 0.0 : NO ? a : YES ? b[1] : c;", "x = y ? 0.0 : b[1];"),
            ("return NO && g(a, b).z <= 0.0 ? -1.0 : c;", "return c;"),
            ("x = N == 1 ? y ? 1 : 2 : 3;", "x = y ? 1 : 2;"),
        ] {
            assert_eq!(pruned(before), after);
        }
    }

    #[test]
    fn anything_that_could_change_the_meaning_stays() {
        for body in [
            "if (x(y) && NO) a();",
            "if (YES && x) a();",
            "if (NO && (x || y) || z) a();",
            "for (;;) if (NO) a(); b();",
            "if (x) a(); else if (NO) b(); c();",
            "if (YES) a(); else if (x) b(); else c();",
            "switch (x) { case 0: a(); if (YES) return 1.0; case 1: b(); }",
            "x = a < b && NO ? 1 : 2;",
            "x = a >= b || YES ? 1 : 2;",
            "x = a != NO ? 1 : 2;",
            "x = s.NO ? 1 : 2;",
            "x = g(a) == NO ? 1 : 2;",
        ] {
            assert_eq!(pruned(body), body);
        }
    }
}
