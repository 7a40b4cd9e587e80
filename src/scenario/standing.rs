//! Where each figure of the armies comes from, as their `sources` say.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Source;
use super::lineup::{ARMIES, Counter, Figure, Place, counters};
use crate::collect::CollectVec;
use crate::provenance::Provenance;

/// Begins a key that outranks all others, and names counters by their exact ids.
const REVISED: &str = "revised ";

/// Such a key.
pub fn revised(figure: Figure, ids: &[&str]) -> String {
    format!("{REVISED}{} of {}", figure.plural(), ids.join(", "))
}

/// What one key of `sources` says of some figures.
struct Claim {
    /// None for all that its counters have.
    figure: Option<Figure>,
    only_guns: bool,
    /// A counter answers to one name of each list.
    names: Vec<BTreeSet<String>>,
    /// A word, and whether the comment on the counter's line has it.
    mark: Option<(String, bool)>,
    /// The ids that a key of revised figures lists.
    revised: Option<BTreeSet<String>>,
    source: Provenance,
}

/// The items of `a, b and c`.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let items = list.split(',').flat_map(|item| item.split(" and ")).map(str::trim);
    items.map(|item| ["the ", "all ", "other "].into_iter().fold(item, without))
}

fn without<'a>(text: &'a str, first: &str) -> &'a str {
    text.strip_prefix(first).unwrap_or(text)
}

impl Claim {
    /// None, one, or several for a key such as `morale and weapons`.
    fn read(key: &str, source: Provenance, figures: &[Figure]) -> Vec<Claim> {
        let lower = key.to_lowercase();
        let ids = key.strip_prefix(REVISED).and_then(|rest| rest.split_once(" of "));
        let revised = ids.map(|(_, ids)| items(ids).map(str::to_owned).collect::<BTreeSet<_>>());
        let key = without(&lower, REVISED);
        let marked = [(" not marked ", false), (" marked ", true)].into_iter().find_map(|it| {
            key.split_once(it.0).map(|(rest, mark)| (rest, Some((mark.to_owned(), it.1))))
        });
        let (key, mark) = marked.unwrap_or((key, None));
        let claim = |figure, only_guns, lists: &[&str]| {
            let lists = lists.iter().filter(|list| !list.is_empty());
            let names = lists.map(|list| items(list).map(str::to_owned).collect()).collect_vec();
            Claim { figure, only_guns, names, mark: mark.clone(), revised: revised.clone(), source }
        };
        if key == "all" {
            return vec![claim(None, false, &[])];
        }
        let words = figures.iter().map(|figure| (figure.plural(), *figure, false));
        let guns = ["gun points", "guns"].map(|word| (word, Figure::Strength, true));
        let words = words.chain(guns).collect_vec();
        let (what, whose) = key.split_once(" of ").unwrap_or((key, ""));
        let claims = items(what).filter_map(|item| {
            words.iter().find_map(|(word, figure, only_guns)| {
                let before = item.trim_end_matches('s').strip_suffix(word.trim_end_matches('s'))?;
                let owner = before.trim_end().trim_end_matches("'s");
                Some(claim(Some(*figure), *only_guns, &[owner, whose]))
            })
        });
        let claims = claims.collect_vec();
        if claims.is_empty() && !key.is_empty() { vec![claim(None, false, &[key])] } else { claims }
    }

    /// How narrowly it names the figure, if it does.
    fn rank(&self, counter: &Known, figure: Figure) -> Option<impl Ord + use<>> {
        let among = |names: &[String], list: &BTreeSet<_>| names.iter().any(|it| list.contains(it));
        let by_name = self.names.iter().any(|list| among(&counter.own, list));
        // A key such as `cavalry` alone may speak of anything about it.
        let by_class = |list| self.figure.is_some() && among(&counter.classes, list);
        let is_named = (self.names.iter())
            .all(|it| among(&counter.own, it) || among(&counter.formations, it) || by_class(it));
        let holds = self.revised.as_ref().map_or(is_named, |ids| ids.contains(&counter.id))
            && self.figure.is_none_or(|own| own == figure)
            && (counter.is_guns || !self.only_guns)
            && self.mark.iter().all(|(mark, has)| counter.comment.contains(mark) == *has);
        let is_marked = self.mark.as_ref().is_some_and(|(_, has)| *has);
        let narrowed = (is_marked, self.names.len(), self.only_guns, self.figure.is_some());
        holds.then_some((self.revised.is_some(), by_name, narrowed))
    }
}

/// What a key may call a counter. All but its id is in small letters.
struct Known {
    id: String,
    own: Vec<String>,
    formations: Vec<String>,
    classes: [String; 2],
    is_guns: bool,
    comment: String,
}

/// The `sources` of a scenario's armies.
pub struct Standings<'a> {
    armies: &'a Value,
    claims: Vec<Claim>,
    comments: BTreeMap<Place, String>,
}

impl<'a> Standings<'a> {
    pub fn of(source: &'a Source, counters: &[Counter]) -> Self {
        let (armies, figures) = (&source.table[ARMIES], Figure::all(&source.table));
        let keys = armies["sources"].as_object().into_iter().flatten();
        let keys = keys.filter_map(|(key, from)| Some((key, Provenance::deserialize(from).ok()?)));
        let mut claims = keys.flat_map(|(key, from)| Claim::read(key, from, figures)).collect_vec();
        let mut names = BTreeSet::new();
        for counter in counters {
            let name = counter.value(armies, Figure::Name).and_then(Value::as_str);
            names.extend([name.unwrap_or_default(), counter.id.as_str()].map(str::to_lowercase));
            names.extend(counter.formations.iter().flatten().map(|it| it.to_lowercase()));
        }
        // A key that names no figure is prose, unless it is nothing but names.
        claims
            .retain(|it| it.figure.is_some() || it.names.iter().all(|list| list.is_subset(&names)));
        let comments = source.comments_at_ids(counters.iter().map(|counter| &counter.place));
        Standings { armies, claims, comments }
    }

    /// Each figure that the counter has, and its source unless no key speaks of it. The narrowest
    /// key decides, and of two such the less sure.
    pub fn figures(&self, counter: &Counter) -> Vec<(Figure, &'a Value, Option<Provenance>)> {
        let name = counter.value(self.armies, Figure::Name).and_then(Value::as_str);
        let own = [Some(counter.id.as_str()), name].into_iter().flatten();
        let known = Known {
            id: counter.id.clone(),
            own: own.map(str::to_lowercase).collect_vec(),
            formations: counter
                .formations
                .iter()
                .flatten()
                .map(|it| it.to_lowercase())
                .collect_vec(),
            classes: [counter.side.clone(), counter.kind.clone()],
            is_guns: counter.kind == "artillery",
            comment: self.comments.get(&counter.place).cloned().unwrap_or_default().to_lowercase(),
        };
        let source = |figure| {
            let claims = self.claims.iter();
            let ranked = claims.filter_map(|it| Some((it.rank(&known, figure)?, it.source)));
            ranked.max().map(|(_, source)| source)
        };
        counter
            .rated(self.armies)
            .map(|(figure, value)| (figure, value, source(figure)))
            .collect_vec()
    }
}

/// How many of the figures of a battle's units and leaders are estimates.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Estimates {
    /// All that are written, names aside.
    pub figures: usize,
    /// Those that are estimates.
    pub estimates: usize,
    /// The estimates of each kind.
    pub kinds: BTreeMap<&'static str, usize>,
    /// The figures that `sources` does not speak of, which count as estimates.
    pub unmarked: usize,
    /// Those that an owner of the game has put in.
    pub owners: usize,
}

impl Estimates {
    /// None for a scenario without armies.
    pub fn of(source: &Source) -> Option<Estimates> {
        let counters = counters(&source.table);
        let standings = Standings::of(source, &counters);
        let mut count = Estimates::default();
        for (figure, _, source) in counters.iter().flat_map(|counter| standings.figures(counter)) {
            count.figures += 1;
            count.unmarked += usize::from(source.is_none());
            count.owners += usize::from(source == Some(Provenance::Owner));
            if source.is_none_or(|source| source == Provenance::Estimated) {
                count.estimates += 1;
                *count.kinds.entry(figure.plural()).or_default() += 1;
            }
        }
        (count.figures > 0).then_some(count)
    }

    /// Such as `Of its 300 unit figures, 31 (10%) are estimates`.
    pub fn sentence(&self) -> String {
        let Estimates { figures, estimates, .. } = self;
        let percent = (estimates * 100 + figures / 2) / figures.max(&1);
        format!("Of its {figures} unit figures, {estimates} ({percent}%) are estimates")
    }
}

impl fmt::Display for Estimates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = self.kinds.iter().map(|(kind, count)| format!("{kind} {count}"));
        let colon = if self.kinds.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}.", self.sentence(), kinds.collect_vec().join(", "))?;
        if self.unmarked > 0 {
            write!(f, " That includes {} which no key of `sources` names.", self.unmarked)?;
        }
        if self.owners > 0 {
            write!(f, " An owner of the game has put in {}.", self.owners)?;
        }
        Ok(())
    }
}
