//! The methods that read lists, and reject them. No token approves one: that would pass every daily limit.

use super::{paging::page, paying::check_may_pay, reading::Download, search::line_search};
use crate::{
    failure::{Failure, Result},
    registry::{Call, Nothing},
    views::{ListDetails, ListSummary, approval_record},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tacit_wallet::{LineReview, ListName, Wallet};
use ts_rs::TS;

#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ListsQuery {
    /// How many to pass over.
    offset: Option<usize>,
    /// The most to give: 100 by default, and up to 1,000.
    limit: Option<usize>,
}

#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct NamedList {
    /// If the unlocked wallet has another address, the call fails as `locked`.
    payer: Option<String>,
    /// Such as `list-7`.
    list: String,
}

/// Some of a list's lines, as its `novelty` counts them.
#[derive(Clone, Copy, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LineFilter {
    New,
    Changed,
    Doubtful,
}

#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ListQuery {
    /// If the unlocked wallet has another address, the call fails as `locked`.
    payer: Option<String>,
    /// Such as `list-7`.
    list: String,
    /// Keeps the lines whose payee, reference, memo, ID or day has this text.
    search: Option<String>,
    /// Keeps only these lines.
    only: Option<LineFilter>,
    /// How many lines to pass over.
    offset: Option<usize>,
    /// The most lines to give: all by default.
    limit: Option<usize>,
}

/// The lists that are open or ended in the last 90 days: those that wait first, and then the newest.
#[derive(Serialize, TS, JsonSchema)]
pub struct ListsPage {
    lists: Vec<ListSummary>,
    total: usize,
    /// How many wait for this wallet's signer to approve them.
    to_approve: usize,
}

pub async fn list(call: &Call, ListsQuery { offset, limit }: ListsQuery) -> Result<ListsPage> {
    let (book, names) = (call.session.wallet().await?.book().await?, call.session.directory()?);
    let lists = book.waiting_first();
    Ok(ListsPage {
        total: lists.len(),
        to_approve: lists.iter().filter(|it| book.role.may_approve(it)).count(),
        lists: page(lists.iter(), offset, limit)?
            .map(|it| ListSummary::new(it, &book.role, &names))
            .collect(),
    })
}

pub async fn show(call: &Call, query: ListQuery) -> Result<ListDetails> {
    let wallet = call.session.wallet_of(query.payer.as_deref()).await?;
    let review = wallet.review_list(query.list.parse().map_err(Failure::input)?).await?;
    let (role, names) = (wallet.book().await?.role, call.session.directory()?);
    let passes = |it: &LineReview| match query.only {
        None => true,
        Some(LineFilter::New) => it.last_paid.is_none(),
        Some(LineFilter::Changed) => it.is_changed(),
        Some(LineFilter::Doubtful) => !it.doubts.is_empty(),
    };
    let finds = line_search(query.search.as_deref(), &names);
    let lines = Vec::from_iter(review.lines.iter().filter(|it| passes(it) && finds(&it.line)));
    let page = lines.iter().skip(query.offset.unwrap_or(0)).take(query.limit.unwrap_or(usize::MAX));
    Ok(ListDetails::with_page(&review, (page.copied(), lines.len()), &role, &names))
}

/// `None` once the chain has dropped a list that its preparer withdrew.
pub async fn summary(call: &Call, wallet: &Wallet, name: ListName) -> Result<Option<ListSummary>> {
    let (book, names) = (wallet.book().await?, call.session.directory()?);
    Ok(book.list(name).ok().map(|it| ListSummary::new(it, &book.role, &names)))
}

pub async fn reject(
    call: &Call,
    NamedList { payer, list }: NamedList,
) -> Result<Option<ListSummary>> {
    check_may_pay(&call.caller)?;
    let (wallet, name) =
        (call.session.wallet_of(payer.as_deref()).await?, list.parse().map_err(Failure::input)?);
    wallet.reject_list(name).await?;
    summary(call, &wallet, name).await
}

pub async fn record(call: &Call, _: Nothing) -> Result<Download> {
    let lists = call.session.wallet().await?.all_lists().await?;
    Ok(Download {
        file_name: "approvals.csv".into(),
        text: approval_record(&lists, &call.session.directory()?),
    })
}
