use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::adventuring::{ItemIndex, index_names, parse_built_in_magic_items};
use super::attributes::AttributeRules;
use super::gameplay::{AlignmentRules, CreationRules, ExperienceRules, NonLevelledRules, TrainingRules};
use super::tables::Tables;
use super::{AdventuringRules, Item, Kit, MagicItem, Race, SpellCatalogue, SpellList, Template, TownsfolkRules, Trade};
use super::{
    AreaRules, Background, Class, ClassGroup, ClassRules, Field, HonourRules, HouseRules, KnowledgeRules, Skill, Study,
};
use super::{Collection, GenerationRules, HandoutRules, NameCatalogue, RuleIndex};
use crate::base::{BackgroundName, ClassGroupName, ClassName, FieldName, Result, SkillName, StudyName, limits, text};
use crate::base::{ItemName, KitName, RaceName, SpellListName, SpellName, TemplateName, TradeName};

/// The complete rules data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rulebook {
    pub knowledge: KnowledgeRules,
    pub classes: BTreeMap<ClassName, Class>,
    pub fields: BTreeMap<FieldName, Field>,
    pub studies: BTreeMap<StudyName, Study>,
    pub skills: BTreeMap<SkillName, Skill>,
    /// Sagewright's own unofficial skills. They are offered only while Suggestions is enabled.
    #[serde(default)]
    pub suggested_skills: BTreeMap<SkillName, Skill>,
    #[serde(default)]
    pub backgrounds: BTreeMap<BackgroundName, Background>,
    pub races: BTreeMap<RaceName, Race>,
    /// The names of generated characters, by race. A race with no entry uses the default race's.
    #[serde(default, skip_serializing_if = "NameCatalogue::is_built_in")]
    pub names: NameCatalogue,
    pub items: BTreeMap<ItemName, Item>,
    #[serde(default = "parse_built_in_magic_items")]
    #[schemars(!default)]
    pub magic_items: BTreeMap<ItemName, MagicItem>,
    pub kits: BTreeMap<KitName, Kit>,
    pub spell_lists: BTreeMap<SpellListName, SpellList>,
    /// The range, duration, effect and dice of each spell, by list and name.
    #[serde(default, skip_serializing_if = "SpellCatalogue::is_built_in")]
    pub spells: SpellCatalogue,
    /// Your own description of a spell, which replaces its effect on every list.
    #[serde(rename = "spell_lines")]
    pub spell_descriptions: BTreeMap<SpellName, String>,
    pub adventuring: AdventuringRules,
    pub creation: CreationRules,
    pub experience: ExperienceRules,
    pub training: TrainingRules,
    pub honour: HonourRules,
    pub alignment: AlignmentRules,
    pub areas: AreaRules,
    pub attributes: AttributeRules,
    pub non_levelled: NonLevelledRules,
    pub generation: GenerationRules,
    pub townsfolk: TownsfolkRules,
    pub trades: BTreeMap<TradeName, Trade>,
    pub templates: BTreeMap<TemplateName, Template>,
    /// The roles that a handout shows to players.
    #[serde(default)]
    pub handouts: HandoutRules,
    pub groups: BTreeMap<ClassGroupName, ClassGroup>,
    pub tables: Tables,
    /// Alternative spellings accepted when a name is entered.
    #[serde(rename = "spellings")]
    pub aliases: BTreeMap<String, String>,
}

impl Rulebook {
    /// Returns the canonical spelling of `input` if it is an alias, and otherwise `input`.
    pub fn resolve_alias<'a>(&'a self, input: &'a str) -> &'a str {
        let key = text::normalise_name(input);
        let Some((_, canonical)) = self.aliases.iter().find(|(alias, _)| text::normalise_name(alias) == key) else {
            return input;
        };
        // House rules may define an entity with the same name as the alias, which takes precedence.
        let mut names = Collection::VARIANTS.iter().flat_map(|collection| collection.list_names(self));
        if names.any(|name| name.eq_ignore_ascii_case(input.trim())) { input } else { canonical }
    }

    /// Resolves `input` to a class name. On failure, the error suggests the closest match.
    pub fn find_class(&self, input: &str) -> Result<ClassName> {
        text::find_by_name("class", self.resolve_alias(input), self.classes.keys()).cloned()
    }

    /// Resolves `input` to a field name. On failure, the error suggests the closest match.
    pub fn find_field(&self, input: &str) -> Result<FieldName> {
        text::find_by_name("field", self.resolve_alias(input), self.fields.keys()).cloned()
    }

    /// Resolves `input` to a study name. On failure, the error suggests the closest match.
    pub fn find_study(&self, input: &str) -> Result<StudyName> {
        text::find_by_name("study", self.resolve_alias(input), self.studies.keys()).cloned()
    }

    /// Parses a class list: `thief`, `fighter/thief`, or `non-levelled` for an empty list.
    pub fn parse_classes(&self, input: &str) -> Result<Vec<ClassName>> {
        if let Ok(class) = self.find_class(input) {
            return Ok(vec![class]);
        }
        if ["nonlevelled", "nonleveled", "none", "commoner"].contains(&text::normalise_name(input).as_str()) {
            return Ok(Vec::new());
        }
        let classes = input.split(['/', '+']).map(|class| self.find_class(class.trim())).collect::<Result<Vec<_>>>()?;
        self.check_classes(&classes)?;
        Ok(classes)
    }

    /// Returns an error if `classes` is too long or contains an unknown or duplicate class.
    pub fn check_classes(&self, classes: &[ClassName]) -> Result<()> {
        let max = limits::MAX_CLASSES_PER_CHARACTER;
        ensure!(classes.len() <= max, limit_error!("The maximum is {max} classes per character."));
        for (index, class) in classes.iter().enumerate() {
            ensure!(self.classes.contains_key(class), "The {class} class does not exist in these rules.");
            ensure!(!classes[..index].contains(class), "The {class} class is listed more than once.");
        }
        Ok(())
    }
}

/// A validated rulebook and the house rules that produced it. Reference-counted, so cloning is cheap.
#[derive(Clone, Debug)]
pub struct Rules(Arc<RulesInner>);

#[derive(Debug)]
struct RulesInner {
    rulebook: Rulebook,
    house_rules: HouseRules,
    item_index: OnceLock<ItemIndex>,
    magic_item_index: OnceLock<ItemIndex>,
    /// The search index without suggestions, and with them.
    search_indexes: [OnceLock<RuleIndex>; 2],
    class_rules_cache: Mutex<BTreeMap<Vec<ClassName>, Arc<ClassRules>>>,
}

/// Concatenates the `rules-data/` files into one JSON document and parses it, which is several times faster than
/// merging `Value`s.
fn parse_built_in_rulebook() -> serde_json::Result<Rulebook> {
    let single_section_files = [
        ("classes", include_str!("../../rules-data/classes.json")),
        ("fields", include_str!("../../rules-data/fields.json")),
        ("studies", include_str!("../../rules-data/studies.json")),
        ("groups", include_str!("../../rules-data/groups.json")),
        ("handouts", include_str!("../../rules-data/handouts.json")),
        ("tables", include_str!("../../rules-data/tables.json")),
        ("races", include_str!("../../rules-data/races.json")),
        ("items", include_str!("../../rules-data/items.json")),
        ("kits", include_str!("../../rules-data/kits.json")),
        ("generation", include_str!("../../rules-data/generation.json")),
        ("templates", include_str!("../../rules-data/templates.json")),
        ("adventuring", include_str!("../../rules-data/adventuring.json")),
    ];
    let multi_section_files = [
        include_str!("../../rules-data/play.json"),
        include_str!("../../rules-data/spells.json"),
        include_str!("../../rules-data/suggestions.json"),
        include_str!("../../rules-data/trades.json"),
    ];
    let mut fragments = vec!["{"];
    for (key, text) in single_section_files {
        fragments.extend(["\"", key, "\":", text, ","]);
    }
    for text in multi_section_files.map(str::trim) {
        let object_body = text.strip_prefix('{').and_then(|text| text.strip_suffix('}'));
        fragments.extend([object_body.unwrap_or(text), ","]);
    }
    fragments.pop();
    fragments.push("}");
    serde_json::from_str(&fragments.concat())
}

impl Rules {
    /// Returns the rules from `rules-data/`, with no house rules.
    pub fn built_in() -> Self {
        #[expect(clippy::expect_used, reason = "the data is compiled in, and every test reads it")]
        static BUILT_IN: LazyLock<Rules> = LazyLock::new(|| {
            Rules::new_unchecked(parse_built_in_rulebook().expect("rules-data is valid"), HouseRules::default())
        });
        BUILT_IN.clone()
    }

    pub(super) fn new_unchecked(rulebook: Rulebook, house_rules: HouseRules) -> Self {
        Self(Arc::new(RulesInner {
            rulebook,
            house_rules,
            item_index: OnceLock::new(),
            magic_item_index: OnceLock::new(),
            search_indexes: Default::default(),
            class_rules_cache: Mutex::default(),
        }))
    }

    pub(super) fn item_index(&self) -> &ItemIndex {
        self.0.item_index.get_or_init(|| index_names(&self.items, |item| &item.aliases))
    }

    pub(super) fn magic_item_index(&self) -> &ItemIndex {
        self.0.magic_item_index.get_or_init(|| index_names(&self.magic_items, |magic_item| &magic_item.aliases))
    }

    /// Returns the search index, which is built on first use. It omits suggested content unless `has_suggestions`.
    pub fn search_index(&self, has_suggestions: bool) -> &RuleIndex {
        self.0.search_indexes[usize::from(has_suggestions)].get_or_init(|| RuleIndex::new(self, has_suggestions))
    }

    /// Returns the differences from the built-in rules.
    pub fn house_rules(&self) -> &HouseRules {
        &self.0.house_rules
    }

    /// Returns the cached combined rules for `classes`. Classes that no longer exist are ignored.
    pub fn class_rules(&self, classes: &[ClassName]) -> Arc<ClassRules> {
        const MAX_CACHE_SIZE: usize = 512;
        let mut cache = self.0.class_rules_cache.lock().unwrap_or_else(PoisonError::into_inner);
        cache.get(classes).cloned().unwrap_or_else(|| {
            let class_rules = Arc::new(ClassRules::new(self, classes));
            if cache.len() < MAX_CACHE_SIZE {
                cache.insert(classes.to_vec(), class_rules.clone());
            }
            class_rules
        })
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::built_in()
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.house_rules() == other.house_rules()
    }
}

impl Deref for Rules {
    type Target = Rulebook;
    fn deref(&self) -> &Rulebook {
        &self.0.rulebook
    }
}
