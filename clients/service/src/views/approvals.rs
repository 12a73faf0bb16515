//! What an owner weighs before approving a list, and the record of who did.

use super::{
    lists::{ListSummary, Person},
    scalars::{Amount, Time},
    scheduled::{ScheduledPayment, StandingOrder},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;
use tacit_wallet::{Directory, LineReview, ListInfo, ListLine, ListReview, Novelty, Role};
use ts_rs::TS;

/// A line, beside what the account paid before.
#[derive(Serialize, TS, JsonSchema)]
pub struct ReviewedPayment {
    #[serde(flatten)]
    pub payment: ScheduledPayment,
    /// The account's last payment to this payee in this asset. Null if the payee is new.
    pub last_paid: Option<Amount>,
    /// The payments that it may repeat, each in a sentence.
    pub doubts: Vec<String>,
}

/// How much of a whole list is new.
#[derive(Serialize, TS, JsonSchema)]
pub struct ListNovelty {
    /// The payees whom the account has not paid before.
    pub new_payees: usize,
    /// The lines to them.
    pub new: usize,
    /// The lines whose payees were last paid other amounts.
    pub changed: usize,
    /// The lines that may repeat other payments.
    pub doubtful: usize,
}

/// A list with its lines.
#[derive(Serialize, TS, JsonSchema)]
pub struct ListDetails {
    #[serde(flatten)]
    pub summary: ListSummary,
    /// Those that were asked for, in the order in which they were given.
    pub payments: Vec<ReviewedPayment>,
    /// How many pass the search and the filter, on all pages.
    pub matches: usize,
    pub novelty: ListNovelty,
    /// The standing order that they come from. Only a joint account's owners are asked again for its later years.
    pub standing_order: Option<StandingOrder>,
    /// The lines of the last list like it whose payees it lacks.
    pub dropped: Vec<ScheduledPayment>,
    /// The lines that approving it cancels.
    pub replaces: Vec<ScheduledPayment>,
    /// The delegates who can pay from the account without any approval.
    pub unbound_delegates: Vec<Person>,
    /// What an owner must accept in order to approve it.
    pub question: Option<String>,
    /// Why it cannot be approved.
    pub fault: Option<String>,
}

impl ListDetails {
    /// With all of its lines.
    pub fn new(review: &ListReview, role: &Role, names: &Directory) -> Self {
        Self::with_page(review, (review.lines.iter(), review.lines.len()), role, names)
    }

    /// With a `page` of the lines that match, and how many do.
    pub fn with_page<'a>(
        review: &ListReview,
        (page, matches): (impl Iterator<Item = &'a LineReview>, usize),
        role: &Role,
        names: &Directory,
    ) -> Self {
        let Novelty { new_payees, new, changed, doubtful } = review.novelty;
        let payments =
            |lines: &[ListLine]| lines.iter().map(|it| ScheduledPayment::new(it, names)).collect();
        let reviewed = page.map(|it| ReviewedPayment {
            payment: ScheduledPayment::new(&it.line, names),
            last_paid: it.last_paid.map(|amount| Amount::new(&it.line.asset, amount)),
            doubts: it.doubts.iter().map(|doubt| doubt.message.clone()).collect(),
        });
        Self {
            summary: ListSummary::new(&review.list, role, names),
            payments: reviewed.collect(),
            matches,
            novelty: ListNovelty { new_payees, new, changed, doubtful },
            standing_order: review.list.standing_order().map(|it| StandingOrder::new(&it, names)),
            dropped: payments(&review.dropped),
            replaces: payments(&review.replaces),
            unbound_delegates: review.unbound.iter().map(|it| Person::new(it, names)).collect(),
            question: review.question(),
            fault: review.fault.clone(),
        }
    }
}

const RECORD_HEADER: [&str; 17] = [
    "list",
    "title",
    "list_status",
    "prepared_by",
    "prepared_at",
    "approved_by",
    "rejected_by",
    "id",
    "payee",
    "address",
    "amount",
    "asset",
    "ref",
    "memo",
    "due",
    "status",
    "paid_at",
];

/// Who prepared and who approved each line of `lists`, as CSV. A list whose lines are unknown has one row.
pub fn approval_record(lists: &[Arc<ListInfo>], names: &Directory) -> String {
    let mut rows = Vec::new();
    for list in lists {
        let it = ListSummary::new(list, &Role::default(), names);
        let voters = |time: fn(&super::lists::ListVote) -> &Option<Time>| {
            let votes = it
                .votes
                .iter()
                .filter_map(|vote| Some(format!("{} at {}", vote.owner, time(vote).as_ref()?)));
            Vec::from_iter(votes).join("; ")
        };
        let (approved, rejected) = (voters(|it| &it.approved_at), voters(|it| &it.rejected_at));
        let head = [
            it.list,
            it.title,
            it.status.to_string(),
            it.preparer.to_string(),
            it.prepared_at.0,
            approved,
            rejected,
        ];
        let mut lines = Vec::from_iter(list.lines_as_given().into_iter().map(|line| {
            let it = ScheduledPayment::new(line, names);
            let (due, paid_at) =
                (it.due.unwrap_or_default(), it.paid_at.map(|it| it.0).unwrap_or_default());
            [
                it.id,
                it.payee,
                it.address.to_string(),
                it.amount.0,
                it.asset,
                it.reference,
                it.memo,
                due,
                it.status.to_string(),
                paid_at,
            ]
        }));
        if lines.is_empty() {
            lines.push(Default::default());
        }
        rows.extend(lines.iter().map(|line| [&head[..], line].concat()));
    }
    tacit_tables::write_csv(&RECORD_HEADER, &rows)
}
