//! The cards of a deck or the faces of a die: `1-55`, or `Ney, Soult, 3x Lull`.

use std::fmt;
use std::str::FromStr;

use crate::collect::CollectVec;
use crate::limits::{CARDS, LABEL_BYTES};
use crate::protocol::written_as_text;
use crate::text::{excerpt, plain};

/// Two or more names in order. It is kept as it is written, however many it stands for.
#[derive(Clone, PartialEq, Eq)]
pub struct List(Vec<(u32, Item)>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Item {
    Name(String),
    Run(u32, u32),
}

impl Item {
    fn size(&self) -> u32 {
        match self {
            Item::Name(_) => 1,
            Item::Run(first, last) => (last - first).saturating_add(1),
        }
    }
}

impl List {
    /// How many it stands for.
    pub fn size(&self) -> u32 {
        let sizes = self.0.iter().map(|(copies, item)| copies.saturating_mul(item.size()));
        sizes.fold(0, u32::saturating_add)
    }

    /// The name in that place, from 1.
    pub fn name(&self, place: u32) -> String {
        let mut before = place.saturating_sub(1);
        for (copies, item) in &self.0 {
            match (before.checked_sub(copies * item.size()), item) {
                (Some(rest), _) => before = rest,
                (None, Item::Name(name)) => return name.clone(),
                (None, Item::Run(first, _)) => return (first + before % item.size()).to_string(),
            }
        }
        String::new()
    }

    /// Every name, in order.
    pub fn names(&self) -> Vec<String> {
        (1..=self.size()).map(|place| self.name(place)).collect_vec()
    }

    /// How many bear that name.
    pub fn copies_of(&self, wanted: &str) -> u32 {
        let as_number = number(wanted).filter(|number| number.to_string() == wanted);
        let bears = |item: &Item| match item {
            Item::Name(name) => name == wanted,
            Item::Run(first, last) => as_number.is_some_and(|it| (*first..=*last).contains(&it)),
        };
        self.0.iter().filter(|(_, item)| bears(item)).map(|(copies, _)| copies).sum()
    }

    /// The least and the greatest, if all are whole numbers.
    pub fn span(&self) -> Option<(i64, i64)> {
        self.0.iter().try_fold((i64::MAX, i64::MIN), |(least, greatest), (_, item)| {
            let (low, high) = match item {
                Item::Name(name) => name.parse::<i32>().ok().map(|it| (it.into(), it.into()))?,
                Item::Run(first, last) => (i64::from(*first), i64::from(*last)),
            };
            Some((least.min(low), greatest.max(high)))
        })
    }

    /// Its first number, if it is nothing but one run of them.
    pub fn run_from(&self) -> Option<u32> {
        match self.0[..] {
            [(1, Item::Run(first, _))] => Some(first),
            _ => None,
        }
    }
}

/// A run of digits; one too long for any limit reads as the largest number.
pub(super) fn number(digits: &str) -> Option<u32> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u32::MAX))
}

/// Checks the name of a card, a face, a die or a deck.
pub fn check_label(name: &str) -> Result<(), String> {
    if !(1..=LABEL_BYTES).contains(&name.len()) {
        Err(format!("a name has 1 to {LABEL_BYTES} bytes, and `{}` has not", excerpt(name)))
    } else if name.contains([':', '[', ']', '{', '}']) || plain(name) != name {
        Err(format!("a name holds no colon, square bracket or brace, and `{name}` does"))
    } else {
        Ok(())
    }
}

impl FromStr for List {
    type Err = String;

    fn from_str(text: &str) -> Result<List, String> {
        let read = |entry: &str| {
            let copied = entry.split_once("x ").and_then(|(n, rest)| Some((number(n)?, rest)));
            let (copies, name) = copied.unwrap_or((1, entry));
            let run = name.split_once('-').and_then(|(from, to)| number(from).zip(number(to)));
            match run {
                _ if copies == 0 => Err(format!("`{entry}` asks for no copy")),
                Some((first, last)) if first < last && last < u32::MAX => {
                    Ok((copies, Item::Run(first, last)))
                }
                Some(_) => Err(format!("`{name}` is no run of {CARDS} rising numbers or fewer")),
                None if name.contains(',') => Err("a comma and a space part two names".into()),
                None => check_label(name).map(|()| (copies, Item::Name(name.to_owned()))),
            }
        };
        let list = List(text.split(", ").map(read).collect::<Result<_, _>>()?);
        match (2..=CARDS).contains(&list.size()) {
            true => Ok(list),
            false => Err(format!("a list of cards or faces has 2 to {CARDS}, parted by commas")),
        }
    }
}

impl fmt::Display for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (copies, item)) in self.0.iter().enumerate() {
            f.write_str(if index > 0 { ", " } else { "" })?;
            if *copies > 1 {
                write!(f, "{copies}x ")?;
            }
            match item {
                Item::Name(name) => f.write_str(name)?,
                Item::Run(first, last) => write!(f, "{first}-{last}")?,
            }
        }
        Ok(())
    }
}

written_as_text!(List);
