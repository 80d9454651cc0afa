//! Maps an asset's name to a material preset. `sono` and both engine plugins share this rule.

use heck::ToSnakeCase;

use crate::data::*;

/// The result of [`match_material_name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameMatch {
    /// The name contains no material keyword.
    None,
    /// The name denotes this preset.
    Preset(SonoPreset),
    /// The name denotes a decal or a sky box, which has no acoustic effect.
    Excluded,
}

/// Keyword classes in ascending precedence. Within a class, the last keyword of the name wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    /// Denotes no material. Listed to split unseparated words, or to mask a keyword that it contains.
    Neutral,
    /// Implies a material only if no substance is named: a door, unless it is a glass door.
    Object,
    Substance,
    /// Sound passes through the openings of a grating, whatever its substance.
    OpenStructure,
    Exclusion,
}

#[derive(Clone, Copy)]
struct Keyword {
    precedence: Precedence,
    result: NameMatch,
}

const fn make_keyword(precedence: Precedence, preset: SonoPreset) -> Keyword {
    Keyword { precedence, result: NameMatch::Preset(preset) }
}

/// Space-separated spellings of each keyword, in lower case and without word separators.
const KEYWORDS: &[(Keyword, &str)] = {
    use Precedence::*;
    &[
        (
            Keyword { precedence: Exclusion, result: NameMatch::Excluded },
            "decal skybox skydome skysphere toolsskybox",
        ),
        (
            // Foliage is the only porous preset.
            make_keyword(OpenStructure, SONO_PRESET_FOLIAGE),
            "chainlink wirefence wiremesh chickenwire barbedwire barbwire razorwire grate grating grille \
             lattice trellis netting railing ironbars metalbars steelbars prisonbars jailbars",
        ),
        (make_keyword(Substance, SONO_PRESET_CONCRETE), "concrete cement asphalt tarmac cinderblock"),
        (make_keyword(Substance, SONO_PRESET_BRICK), "brick brickwork"),
        (
            make_keyword(Substance, SONO_PRESET_STONE),
            "stone stonework rock granite sandstone limestone cobblestone flagstone cobble slate",
        ),
        (make_keyword(Substance, SONO_PRESET_MARBLE), "marble"),
        (make_keyword(Substance, SONO_PRESET_TILE), "ceramic porcelain terracotta"),
        (make_keyword(Substance, SONO_PRESET_PLASTER), "plaster plastered stucco"),
        (make_keyword(Substance, SONO_PRESET_PLASTERBOARD), "plasterboard drywall sheetrock gypsum"),
        (make_keyword(Substance, SONO_PRESET_WOOD), "wood wooden woodwork hardwood timber oak parquet"),
        (make_keyword(Substance, SONO_PRESET_PLYWOOD), "plywood"),
        (make_keyword(Substance, SONO_PRESET_GLASS), "glass"),
        (make_keyword(Substance, SONO_PRESET_STEEL), "steel metal iron aluminium aluminum copper brass"),
        (make_keyword(Substance, SONO_PRESET_CARPET), "carpet carpeted carpeting rug"),
        (make_keyword(Substance, SONO_PRESET_CLOTH), "cloth fabric"),
        (make_keyword(Substance, SONO_PRESET_UPHOLSTERY), "upholstery upholstered plush"),
        (
            make_keyword(Substance, SONO_PRESET_ACOUSTIC_PANEL),
            "acousticpanel acousticfoam acoustictile rockwool glasswool mineralwool",
        ),
        (make_keyword(Substance, SONO_PRESET_SOIL), "soil mud sand gravel"),
        (make_keyword(Substance, SONO_PRESET_GRASS), "grass"),
        (make_keyword(Substance, SONO_PRESET_SNOW), "snow"),
        (make_keyword(Substance, SONO_PRESET_WATER), "water"),
        (make_keyword(Substance, SONO_PRESET_FOLIAGE), "foliage leaves leaf hedge bush"),
        (make_keyword(Object, SONO_PRESET_TILE), "tile tiled"),
        (
            make_keyword(Object, SONO_PRESET_ACOUSTIC_PANEL),
            "ceilingtile tileceiling tilesceiling dropceiling",
        ),
        (make_keyword(Object, SONO_PRESET_WOOD), "plank floorboard"),
        (make_keyword(Object, SONO_PRESET_DOOR), "door"),
        (make_keyword(Object, SONO_PRESET_GLASS), "window"),
        (make_keyword(Object, SONO_PRESET_STEEL), "watertank watertower waterpipe"),
        (make_keyword(Object, SONO_PRESET_CLOTH), "curtain"),
        // These also name a finish on another substance, as in "M_Concrete_Dirt".
        (make_keyword(Object, SONO_PRESET_SOIL), "dirt"),
        (make_keyword(Object, SONO_PRESET_GRASS), "grassy"),
        (make_keyword(Object, SONO_PRESET_SNOW), "snowy"),
        (
            Keyword { precedence: Neutral, result: NameMatch::None },
            "wall floor ceiling roof ground fence frame panel plate block beam stair trim \
             nodecal decalreceiver waterdamage waterdamaged waterstain metalroughness",
        ),
    ]
};

/// No spelling is longer, with its plural ending. It keeps matching linear in the length of the name.
const MAX_KEYWORD_BYTES: usize = 20;

/// Words of asset naming conventions, as in "MI_Sky_Inst".
const ASSET_AFFIXES: [&str; 9] = ["bp", "inst", "instance", "mat", "material", "mi", "mtl", "pm", "sm"];

/// Returns the preset that an asset's `name` denotes. `docs/geometry.md` gives the rule.
///
/// ```
/// use sonotrace::data::SONO_PRESET_STEEL;
/// use sonotrace::material_name::{NameMatch, match_material_name};
///
/// assert_eq!(match_material_name("M_WaterTank_Steel"), NameMatch::Preset(SONO_PRESET_STEEL));
/// assert_eq!(match_material_name("M_Decal_Crack"), NameMatch::Excluded);
/// ```
pub fn match_material_name(name: &str) -> NameMatch {
    let snake_case = name.to_snake_case();
    let words: Vec<&str> = snake_case.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).collect();

    // "Sky" is a keyword only on its own, because "M_Paint_SkyBlue" is a wall.
    let significant_words = words.iter().filter(|word| word.len() > 1 && !ASSET_AFFIXES.contains(word));
    if significant_words.eq(&["sky"]) {
        return NameMatch::Excluded;
    }

    let mut keywords = Vec::new();
    let mut remaining = words.as_slice();
    while let Some(&first_word) = remaining.first() {
        let mut word_count = 1;
        if let Some((keyword, phrase_word_count)) = find_longest_phrase(remaining) {
            keywords.push(keyword);
            word_count = phrase_word_count;
        } else {
            keywords.extend(split_compound_word(first_word).into_iter().flatten());
        }
        remaining = &remaining[word_count..];
    }
    // `max_by_key` returns the last of equal maxima.
    keywords.iter().max_by_key(|keyword| keyword.precedence).map_or(NameMatch::None, |keyword| keyword.result)
}

/// Looks up `text` as a keyword or its plural.
fn find_keyword(text: &str) -> Option<Keyword> {
    let is_match = |spelling: &str| match text.strip_prefix(spelling) {
        Some("" | "s") => true,
        Some("es") => spelling.ends_with(['s', 'h', 'x']),
        _ => false,
    };
    KEYWORDS.iter().find(|(_, spellings)| spellings.split(' ').any(is_match)).map(|&(keyword, _)| keyword)
}

/// Returns the keyword spelled by the longest prefix of `words`, and that prefix's word count.
fn find_longest_phrase(words: &[&str]) -> Option<(Keyword, usize)> {
    let mut phrase = String::new();
    let mut longest = None;
    for (index, word) in words.iter().enumerate() {
        phrase.push_str(word);
        if phrase.len() > MAX_KEYWORD_BYTES {
            break;
        }
        longest = find_keyword(&phrase).map(|keyword| (keyword, index + 1)).or(longest);
    }
    longest
}

/// Splits a word such as "brickwall". Both parts must be keywords, so "outdoor" and "tileable" do not match.
fn split_compound_word(word: &str) -> Option<[Keyword; 2]> {
    (1..word.len().min(MAX_KEYWORD_BYTES)).find_map(|index| {
        let (first, second) = word.split_at_checked(index)?;
        Some([find_keyword(first)?, find_keyword(second)?])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_matches(names: &[&str], expected: NameMatch) {
        for name in names {
            assert_eq!(match_material_name(name), expected, "{name}");
        }
    }

    #[track_caller]
    fn assert_presets(cases: &[(&str, SonoPreset)]) {
        cases.iter().for_each(|&(name, preset)| assert_matches(&[name], NameMatch::Preset(preset)));
    }

    #[test]
    fn preset_names_match() {
        for preset in SONO_PRESET_GENERIC + 1..SONO_PRESET_COUNT {
            let name = SonoMaterialDef::preset_name(preset).unwrap().to_str().unwrap();
            assert_presets(&[(name, preset), (&name.to_uppercase(), preset)]);
        }
    }

    #[test]
    fn every_spelling_is_reachable() {
        for (keyword, spellings) in KEYWORDS {
            for spelling in spellings.split(' ') {
                assert!((1..=MAX_KEYWORD_BYTES - "es".len()).contains(&spelling.len()), "{spelling:?}");
                assert_matches(&[spelling], keyword.result);
            }
        }
    }

    #[test]
    fn case_separators_and_plurals_are_ignored() {
        assert_presets(&[
            ("cOnCrEtE", SONO_PRESET_CONCRETE),
            ("M_BrickWall_01", SONO_PRESET_BRICK),
            ("BRICKWALL2", SONO_PRESET_BRICK),
            ("old bricks.001", SONO_PRESET_BRICK),
            ("PMGlass", SONO_PRESET_GLASS),
            ("acoustic-panels (Instance)", SONO_PRESET_ACOUSTIC_PANEL),
            ("Plaster Board", SONO_PRESET_PLASTERBOARD),
            ("MI_PlyWood2", SONO_PRESET_PLYWOOD),
            ("textures/base/woodfloor01a", SONO_PRESET_WOOD),
            ("floortiles", SONO_PRESET_TILE),
            ("Böden_Stone", SONO_PRESET_STONE),
            ("Tileable_Rock", SONO_PRESET_STONE),
            ("GenericMetal", SONO_PRESET_STEEL),
            ("SM_Bushes", SONO_PRESET_FOLIAGE),
        ]);
    }

    #[test]
    fn last_substance_wins() {
        assert_presets(&[
            ("M_WaterTank_Steel", SONO_PRESET_STEEL),
            ("M_WaterTank_Concrete", SONO_PRESET_CONCRETE),
            ("M_SnowShovel_Wood", SONO_PRESET_WOOD),
            ("M_Brick_Plaster", SONO_PRESET_PLASTER),
            ("M_Plaster_Brick", SONO_PRESET_BRICK),
            ("M_Oak_Leaves", SONO_PRESET_FOLIAGE),
            ("M_Rock_Snow", SONO_PRESET_SNOW),
        ]);
    }

    #[test]
    fn substance_overrides_object() {
        assert_presets(&[
            ("door_145", SONO_PRESET_DOOR),
            ("PM_MetalDoor", SONO_PRESET_STEEL),
            ("glassdoor", SONO_PRESET_GLASS),
            ("M_Door_Window", SONO_PRESET_GLASS),
            ("M_Wood_WindowFrame", SONO_PRESET_WOOD),
            ("M_CarpetTiles", SONO_PRESET_CARPET),
            ("M_Grass_Tiled", SONO_PRESET_GRASS),
            ("M_Concrete_Dirt", SONO_PRESET_CONCRETE),
            ("PM_Dirt", SONO_PRESET_SOIL),
        ]);
    }

    #[test]
    fn phrase_overrides_its_words() {
        assert_presets(&[
            ("M_CeilingTile", SONO_PRESET_ACOUSTIC_PANEL),
            ("office_ceiling_tiles_02", SONO_PRESET_ACOUSTIC_PANEL),
            ("T_Tiles_Ceiling", SONO_PRESET_ACOUSTIC_PANEL),
            ("M_CeilingTile_Ceramic", SONO_PRESET_TILE),
            ("M_FloorTile", SONO_PRESET_TILE),
            ("M_RockWool", SONO_PRESET_ACOUSTIC_PANEL),
            ("M_WaterTank", SONO_PRESET_STEEL),
            ("M_Plaster_WaterDamage", SONO_PRESET_PLASTER),
            ("M_Concrete_NoDecals", SONO_PRESET_CONCRETE),
        ]);
    }

    #[test]
    fn open_structures_are_porous() {
        const MAX_POROUS_LOSS_DB: f32 = 6.0;
        for name in
            ["M_ChainLinkFence_Metal", "chainlinkfence", "metalgrate013a", "MI_Trellis_Wood", "Iron Bars"]
        {
            let NameMatch::Preset(preset) = match_material_name(name) else { panic!("{name} has no preset") };
            assert!(SonoMaterialDef::preset(preset).loss_db[1] < MAX_POROUS_LOSS_DB, "{name}");
        }
        assert_presets(&[("M_Fence_Wood", SONO_PRESET_WOOD), ("M_BarCounter_Wood", SONO_PRESET_WOOD)]);
    }

    #[test]
    fn decals_and_sky_boxes_are_excluded() {
        let decals = ["M_Decal_Concrete_Crack", "MI_WaterPuddleDecal", "decals/blood01", "walldecal"];
        assert_matches(&decals, NameMatch::Excluded);
        let skies = ["Skybox", "SM_SkySphere", "M_Sky_Dome_Night", "F_SKY1", "MI_Sky_Inst", "Sky (Instance)"];
        assert_matches(&skies, NameMatch::Excluded);
        assert_presets(&[("M_SkyLight_Glass", SONO_PRESET_GLASS)]);
    }

    #[test]
    fn substrings_do_not_match() {
        let substrings =
            ["textile", "Tileable", "PM_Projectile", "outdoor", "Environment", "rocket", "Decalogue"];
        assert_matches(&substrings, NameMatch::None);
        let others = ["", "_", "Material.001", "Generic", "Wall", "M_Paint_SkyBlue", "Skyscraper", "壁"];
        assert_matches(&others, NameMatch::None);
    }
}
