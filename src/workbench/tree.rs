//! A study's TOML as the tree that the page edits, and back. Every value in the tree is a text or
//! a list of texts, just as it was typed.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json};
use toml::de::{DeTable, DeValue};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, table};

use crate::input;
use crate::words::fold;

pub type Tree = Map<String, Json>;
pub type Texts = BTreeMap<String, String>;

/// The order in which new keys are written. Any others follow.
const ORDER: &str = "version name title weight mechanic fight attacker defender defaults terrain \
                     tables rules units sweep scenario goal audit tune matchups cost army workbench";

/// `None` if the text is not TOML.
pub fn read(text: &str) -> Option<Tree> {
    let top = DeTable::parse(text).ok()?;
    let mut tree = section(top.get_ref(), true);
    let shown = top
        .get_ref()
        .iter()
        .find(|(key, _)| key.get_ref() == "workbench");
    if let Some((_, node)) = shown {
        tree.insert("workbench".into(), verbatim(node.get_ref()));
    }
    Some(tree)
}

/// The page's own section has users' names for keys.
fn verbatim(node: &DeValue) -> Json {
    let Some(table) = node.as_table() else {
        return value(node);
    };
    let entries = table.iter();
    entries
        .map(|(key, node)| (key.get_ref().to_string(), verbatim(node.get_ref())))
        .collect()
}

/// Keys are forgiven their spelling, but the name in `[terrain.NAME]` is the user's own.
fn section(table: &DeTable, is_top: bool) -> Tree {
    let mut tree = Tree::new();
    for (key, node) in table {
        let (written, node) = (key.get_ref(), node.get_ref());
        let key = match node.is_table() && !is_top {
            true => written.to_string(),
            false => fold(written).trim_start_matches('-').replace('-', "_"),
        };
        tree.insert(key, value(node));
    }
    tree
}

fn value(node: &DeValue) -> Json {
    match node {
        DeValue::Table(table) => section(table, false).into(),
        DeValue::Array(items) => items.iter().map(|item| value(item.get_ref())).collect(),
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(number) => number.to_string().into(),
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Boolean(yes) => yes.to_string().into(),
        DeValue::Datetime(date) => date.to_string().into(),
    }
}

/// The tree as TOML. Whatever is unchanged from `source` keeps its comments and its layout.
pub fn write(tree: &Tree, source: &str) -> String {
    let mut document: DocumentMut = source.parse().unwrap_or_default();
    copy_to_defaults(document.as_table_mut(), tree);
    merge(document.as_table_mut(), tree);
    document.to_string()
}

/// A sweep's rule that has become the whole game's takes its comments with it.
fn copy_to_defaults(file: &mut Table, tree: &Tree) {
    let Some(defaults) = tree.get("defaults").and_then(Json::as_object) else {
        return;
    };
    let sweeps = file.get("sweep").and_then(Item::as_array_of_tables);
    let mut moved = Vec::new();
    for (at, sweep) in sweeps.into_iter().flatten().enumerate() {
        let has_moved = |name: &&String| {
            tree.get("sweep")
                .is_some_and(|all| all[at][*name].is_null())
        };
        let found = defaults.keys().filter(has_moved);
        let found = found.filter_map(|name| sweep.get_key_value(name));
        moved.extend(found.map(|(key, item)| (key.clone(), item.clone())));
    }
    if let Some(written) = file.entry("defaults").or_insert(table()).as_table_mut() {
        for (key, item) in moved {
            written.entry_format(&key).or_insert(item);
        }
    }
}

/// A study's text with all but one kind of section taken out.
pub fn only(source: &str, kind: &str) -> String {
    let mut document: DocumentMut = source.parse().unwrap_or_default();
    document.retain(|key, _| fold(key) == kind);
    document.to_string()
}

fn merge(table: &mut Table, tree: &Tree) {
    // `aside` is the page's shelf for the settings of games that are not being played.
    let is_kept = |key: &str| match tree.get(key) {
        None | Some(Json::Null) => false,
        Some(Json::Object(_)) => key != "aside",
        Some(Json::Array(items)) => !items.iter().all(is_blank),
        Some(value) => ["csv", "text"].contains(&key) || !is_blank(value),
    };
    table.retain(|key, _| is_kept(key));
    let mut keys: Vec<&String> = tree.keys().filter(|key| is_kept(key)).collect();
    let rank = |key: &str| ORDER.split_whitespace().position(|own| own == key);
    keys.sort_by_key(|key| rank(key).unwrap_or(usize::MAX));
    for key in keys {
        let item = table.entry(key).or_insert(Item::None);
        *item = merged(std::mem::take(item), &tree[key]);
    }
}

fn merged(old: Item, new: &Json) -> Item {
    match new {
        Json::Object(tree) => {
            let mut table = old.into_table().unwrap_or_default();
            merge(&mut table, tree);
            table.set_implicit(!tree.is_empty() && tree.values().all(Json::is_object));
            table.into()
        }
        Json::Array(items) if items.iter().all(Json::is_object) => {
            let old = old.into_array_of_tables().unwrap_or_default();
            let mut tables = ArrayOfTables::new();
            for (at, tree) in items.iter().filter_map(Json::as_object).enumerate() {
                let name = tree.get("name").and_then(Json::as_str);
                let is_named =
                    |own: &&Table| name.is_some() && own.get("name").and_then(Item::as_str) == name;
                let in_place = old.get(at).filter(|_| old.len() == items.len());
                let mut table = old
                    .iter()
                    .find(is_named)
                    .or(in_place)
                    .cloned()
                    .unwrap_or_default();
                merge(&mut table, tree);
                tables.push(table);
            }
            tables.into()
        }
        _ if old.as_value().is_some_and(|old| is_same(old, new)) => old,
        _ => {
            let mut value = written(new);
            if let Some(old) = old.as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            value.into()
        }
    }
}

fn is_blank(value: &Json) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
}

fn is_same(old: &Value, new: &Json) -> bool {
    let bare = old.clone().decorated("", "").to_string();
    DeValue::parse(&bare).is_ok_and(|old| value(old.get_ref()) == *new)
}

fn written(value: &Json) -> Value {
    match value {
        Json::Array(items) => {
            let items = items.iter().filter(|item| !is_blank(item)).map(written);
            items.collect::<Array>().into()
        }
        Json::String(text) => match (text.parse::<i64>(), text.parse::<bool>()) {
            (Ok(number), _) if number.to_string() == *text => number.into(),
            (_, Ok(yes)) => yes.into(),
            _ => text.into(),
        },
        other => other.to_string().into(),
    }
}

/// Where in a study a line stands.
#[derive(Default)]
pub struct Place {
    /// Such as `sweep`, `2`.
    pub section: Vec<String>,
    /// It is empty for a heading.
    pub key: String,
    /// The line on which the key or the heading is.
    pub line: usize,
}

impl Place {
    pub fn of(text: &str, line: usize) -> Self {
        let mut found = Self::default();
        if let Ok(top) = DeTable::parse(text) {
            found.search(top.get_ref(), &[], text, line);
        }
        found
    }

    /// Becomes the last key or heading that is not past the line.
    fn search(&mut self, table: &DeTable, section: &[String], text: &str, most: usize) {
        for (key, node) in table {
            let key = key.get_ref().to_string();
            let mut inner = Vec::new();
            match node.get_ref() {
                DeValue::Table(_) => inner.push((vec![key], node)),
                DeValue::Array(items) if items.iter().any(|item| item.get_ref().is_table()) => {
                    for (at, item) in items.iter().enumerate() {
                        inner.push((vec![key.clone(), at.to_string()], item));
                    }
                }
                _ => self.offer(section, key, input::line_of(text, node.span().start), most),
            }
            for (steps, node) in inner {
                let section = [section, &steps].concat();
                let line = input::line_of(text, node.span().start);
                self.offer(&section, String::new(), line, most);
                if let Some(table) = node.get_ref().as_table() {
                    self.search(table, &section, text, most);
                }
            }
        }
    }

    fn offer(&mut self, section: &[String], key: String, line: usize, most: usize) {
        if (self.line..=most).contains(&line) {
            *self = Self {
                section: section.to_vec(),
                key,
                line,
            };
        }
    }
}

/// The section at a path such as `sweep`, `2`.
pub fn section_mut<'a>(tree: &'a mut Tree, path: &[String]) -> Option<&'a mut Tree> {
    let Some((first, rest)) = path.split_first() else {
        return Some(tree);
    };
    let mut node = tree.get_mut(first)?;
    for step in rest {
        node = match node {
            Json::Array(items) => items.get_mut(step.parse::<usize>().ok()?)?,
            _ => node.get_mut(step)?,
        };
    }
    node.as_object_mut()
}

/// Each sweep, each scenario and the defaults: all that can hold settings.
pub fn parts_mut(tree: &mut Tree) -> impl Iterator<Item = &mut Tree> {
    let holders = tree.iter_mut().filter(|(key, _)| {
        ["defaults", "sweep", "scenario", "matchups", "cost", "army"].contains(&key.as_str())
    });
    let parts = holders.flat_map(|(_, node)| match node {
        Json::Array(items) => &mut items[..],
        node => std::slice::from_mut(node),
    });
    parts.filter_map(Json::as_object_mut)
}

/// A section of sections, such as `tables`, which is added if the study has none.
pub fn named_mut<'a>(tree: &'a mut Tree, key: &str) -> &'a mut Tree {
    let node = tree.entry(key).or_insert(Json::Null);
    if !node.is_object() {
        *node = Tree::new().into();
    }
    node.as_object_mut().expect("it has just been made one")
}
