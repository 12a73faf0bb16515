//! Choosing whether a payment goes through a circle, and through which.

use crate::{Address, AssetInfo, Error, asset_name, error::Result};
use std::collections::BTreeSet;
use tacit_client::Snapshot;
use tacit_protocol::{AssetId, Circle, CircleId, CircleName, MAX_CIRCLE_NAME, is_circle_name};

/// How a payer wants its payments to go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Routing<'a> {
    /// Through the largest active circle that has the payee, if there is one.
    #[default]
    Private,
    /// Through the circle of this name, or not at all.
    Circle(&'a str),
    /// Straight to the payee, whom every node then sees.
    Direct,
}

impl<'a> Routing<'a> {
    /// What a payer means who may have named a `circle`, or asked for none.
    pub fn new(circle: Option<&'a str>, is_direct: bool) -> Result<Self> {
        match (circle, is_direct) {
            (Some(_), true) => Err(Error::Invalid("a direct payment has no circle".into())),
            (Some(name), false) => Ok(Self::Circle(name)),
            (None, true) => Ok(Self::Direct),
            (None, false) => Ok(Self::Private),
        }
    }
}

/// A circle on the wallet's chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CircleInfo {
    /// Its number.
    pub id: CircleId,
    /// Its name.
    pub name: String,
    /// The asset that it pays in.
    pub asset: AssetId,
    /// Its accounts.
    pub members: Vec<Address>,
    /// Those of them who have not agreed yet.
    pub invited: Vec<Address>,
    /// The bytes that a cycle has for the lines from one member to another.
    pub line_bytes: u32,
    /// How many members a node must take for the payee of a payment through it.
    possible_payees: usize,
}

impl From<(CircleId, Circle<Address>)> for CircleInfo {
    fn from((id, Circle { terms, invited }): (CircleId, Circle<Address>)) -> Self {
        Self {
            id,
            name: name_as_text(&terms.name),
            asset: terms.asset,
            possible_payees: terms.members.len().saturating_sub(1),
            members: terms.members.into(),
            invited: invited.into(),
            line_bytes: terms.line_bytes,
        }
    }
}

pub fn name_as_text(name: &CircleName) -> String {
    name.escape_ascii().to_string()
}

/// A circle's name, from text in any letter case.
pub fn parse_name(text: &str) -> Result<CircleName> {
    let name = text.trim().to_ascii_lowercase().into_bytes();
    CircleName::try_from(name).ok().filter(|name| is_circle_name(name)).ok_or_else(|| {
        Error::Invalid(format!(
            "a circle's name is up to {MAX_CIRCLE_NAME} letters from a to z, digits, hyphens and underscores, and starts with a letter"
        ))
    })
}

impl CircleInfo {
    /// Whether all its members have agreed.
    pub fn is_active(&self) -> bool {
        self.invited.is_empty()
    }

    /// Says who can see the payee of a payment through `circle`, or of a direct one.
    pub fn visibility(circle: Option<&Self>) -> String {
        let Some(Self { name, members, possible_payees, .. }) = circle else {
            return "every node can see who is paid".into();
        };
        let payees = match *possible_payees == members.len().saturating_sub(1) {
            true => format!("of the circle {name}"),
            false => format!("of the circle {name} that no larger circle of yours has"),
        };
        match possible_payees {
            0 | 1 => {
                format!("every node can tell who is paid: it is the only other member {payees}")
            }
            count => format!(
                "only the payee and the auditor can see who is paid; nodes see that it is one of the {count} other members {payees}"
            ),
        }
    }

    pub(crate) async fn named(at: &Snapshot<'_>, name: &str) -> Result<Self> {
        let found = at.circle_named(&parse_name(name)?).await?;
        found.map(Self::from).ok_or_else(|| Error::UnknownCircle(name.trim().into()))
    }

    pub(crate) fn check_has(&self, account: Address) -> Result<()> {
        let lacks = || Error::NotInCircle { circle: self.name.clone(), account };
        self.members.contains(&account).then_some(()).ok_or_else(lacks)
    }

    /// Fails unless `payer` can pay through it.
    pub(crate) fn check_is_usable_by(&self, payer: Address) -> Result<()> {
        self.check_has(payer)?;
        let inactive = || Error::CircleInactive(self.name.clone(), self.invited.len());
        self.is_active().then_some(()).ok_or_else(inactive)
    }

    /// Fails unless it can pay `payee` in `asset`.
    pub(crate) fn check_reaches(&self, asset: &AssetInfo, payee: Address) -> Result<()> {
        if asset.id != self.asset {
            let asset = asset_name(&asset.terms);
            return Err(Error::Invalid(format!(
                "the circle {} does not pay in {asset}",
                self.name
            )));
        }
        self.check_has(payee)
    }
}

/// The circles that one call may pay through. They are read once, so that no payment of which its user was told
/// that it is private can turn into a direct one.
#[derive(Clone, Debug)]
pub enum Routes {
    /// The first of these that has the payee, or else none.
    FirstOf(Vec<CircleInfo>),
    Only(CircleInfo),
}

impl Routes {
    /// It reads the same whoever the payee is.
    pub async fn read(at: &Snapshot<'_>, payer: Address, routing: Routing<'_>) -> Result<Self> {
        Ok(match routing {
            Routing::Direct => Self::FirstOf(Vec::new()),
            Routing::Circle(name) => {
                let circle = CircleInfo::named(at, name).await?;
                circle.check_is_usable_by(payer).map(|()| Self::Only(circle))?
            }
            Routing::Private => {
                let circles = at.memberships(&payer).await?.into_iter().map(CircleInfo::from);
                let mut active = Vec::from_iter(circles.filter(CircleInfo::is_active));
                active.sort_by_key(|it| (std::cmp::Reverse(it.members.len()), it.id));
                Self::first_of(payer, active)
            }
        })
    }

    /// Nodes know this rule too, so a circle hides a payee only among those whom no earlier one has.
    fn first_of(payer: Address, mut circles: Vec<CircleInfo>) -> Self {
        let mut reached = BTreeSet::new();
        for CircleInfo { asset, members, possible_payees, .. } in &mut circles {
            let is_new = |it: &&Address| **it != payer && reached.insert((*asset, **it));
            *possible_payees = members.iter().filter(is_new).count();
        }
        Self::FirstOf(circles)
    }

    /// The circle of a payment to `payee` in `asset`, unless it is direct.
    pub fn circle_for(&self, asset: &AssetInfo, payee: Address) -> Result<Option<&CircleInfo>> {
        match self {
            Self::Only(circle) => circle.check_reaches(asset, payee).map(|()| Some(circle)),
            Self::FirstOf(circles) => {
                Ok(circles.iter().find(|it| it.asset == asset.id && it.members.contains(&payee)))
            }
        }
    }
}

#[cfg(test)]
#[test]
fn a_circle_claims_to_hide_only_those_whom_no_larger_one_has() {
    let circle = |members: &[u8]| CircleInfo {
        id: 0,
        name: "c".into(),
        asset: 0,
        members: members.iter().map(|&it| Address::from([it; 32])).collect(),
        invited: Vec::new(),
        line_bytes: 0,
        possible_payees: 0,
    };
    let circles = [&[0, 1, 2, 3, 4][..], &[0, 1, 5, 6], &[0, 1, 2, 7]].map(circle).into();
    let Routes::FirstOf(circles) = Routes::first_of([0; 32].into(), circles) else {
        unreachable!()
    };
    let told = Vec::from_iter(circles.iter().map(|it| CircleInfo::visibility(Some(it))));
    assert!(told[0].ends_with("one of the 4 other members of the circle c"));
    assert!(told[1].contains("one of the 2 other members of the circle c that no larger"));
    assert!(told[2].starts_with("every node can tell who is paid"));
}
