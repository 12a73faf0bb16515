// Generated from the structs in clients/service by `make types`. Do not edit it.
//
// docs/integrator/service.md describes the `wallet_` methods, which are public. The `page_` ones
// answer only this page, and change with it.

/** Each method's named parameters, and its result. */
export interface Methods {
  wallet_balances: [Nothing, Array<Balance>];
  wallet_circles: [Nothing, Array<Circle>];
  wallet_contacts: [ContactQuery, Array<Contact>];
  wallet_events: [EventQuery, EventPage];
  wallet_history: [HistoryQuery, HistoryPage];
  wallet_payment: [Id, Payment];
  wallet_receipt: [Id, Download];
  wallet_run: [Id, RunReport];
  wallet_runs: [Nothing, Array<JointRun>];
  wallet_statement: [StatementQuery, Download];
  wallet_pay: [Pay, Payment];
  wallet_request: [RequestQuery, RequestDetails];
  wallet_requests: [RequestsQuery, RequestPage];
  wallet_add_request: [NewRequest, RequestDetails];
  wallet_remove_request: [RemoveRequest, RequestSummary];
  wallet_import_invoices: [ImportInvoices, InvoiceReport];
  wallet_inspect_request: [InspectRequest, CheckedRequest];
  wallet_pay_request: [PayRequest, Payment];
  wallet_daily_balances: [DailyBalancesQuery, DailyBalances];
  wallet_time_zone: [Nothing, TimeZone];
  wallet_return: [Return, Payment];
  wallet_cancel: [Cancel, Payment];
  wallet_check_file: [PaymentFile, FileReport];
  wallet_pay_file: [PaymentFile, FileJob];
  wallet_file_job: [FileJobQuery, FileJobPage];
  wallet_file_jobs: [Nothing, Array<FileJob>];
  wallet_file_status: [PaymentFile, Download];
  wallet_file_job_status: [JobName, Download];
  wallet_lists: [ListsQuery, ListsPage];
  wallet_list: [ListQuery, ListDetails];
  wallet_reject_list: [NamedList, ListSummary | null];
  wallet_approval_record: [Nothing, Download];
  wallet_scheduled: [ScheduledQuery, ScheduledPage];
  wallet_change_scheduled: [ScheduleChange, ScheduledPayment];
  wallet_cancel_scheduled: [CancelScheduled, Array<ScheduledPayment>];
  wallet_forecast: [Nothing, Array<Forecast>];
  wallet_standing_orders: [Nothing, Array<StandingOrder>];
  wallet_add_standing_order: [AddStandingOrder, StandingOrder];
  wallet_change_standing_order: [ScheduleChange, StandingOrder];
  wallet_cancel_standing_order: [CancelStandingOrder, Array<StandingOrder>];
  wallet_audit_balances: [AuditBalancesQuery, AuditedBalances];
  wallet_audit_payments: [AuditQuery, AuditPage];
  wallet_holders: [HolderQuery, HolderPage];
  wallet_approve_holders: [ApproveHolders, HolderList];
  wallet_require_approval: [RequireApproval, ApprovalRule];
  page_state: [Nothing, State];
  page_new_phrase: [PhraseRequest, NewPhrase];
  page_store_wallet: [NewWallet, State];
  page_unlock: [Unlock, State];
  page_lock: [Nothing, State];
  page_note_input: [Nothing, null];
  page_set_idle_lock: [IdleLock, State];
  page_export_wallet: [ExportWallet, Download];
  page_import_wallet: [ImportWallet, Array<Contact>];
  page_connect: [Connect, State];
  page_register: [Nothing, State];
  page_add_contact: [NewContact, Contact];
  page_remove_contact: [Name, Contact];
  page_preview_contacts: [ContactTable, ContactImport];
  page_import_contacts: [ContactTable, ContactImport];
  page_names: [Addresses, { [key in string]: string }];
  page_set_time_zone: [TimeZone, TimeZone];
  page_review: [Order, Review];
  page_review_issue: [Order, Review];
  page_webhooks: [Nothing, Array<Webhook>];
  page_add_webhook: [AddWebhook, NewWebhook];
  page_remove_webhook: [WebhookName, Webhook];
  page_read_request: [RequestFile, string];
  page_unresolved_payments: [UnresolvedQuery, UnresolvedPayments];
  page_review_deposit: [Order, Review];
  page_review_withdrawal: [Order, Review];
  page_deposit: [PublicMove, Payment];
  page_withdraw: [PublicMove, Payment];
  page_propose_swap: [ProposeSwap, NewOffer];
  page_inspect_swap: [OfferFile, CheckedOffer];
  page_accept_swap: [OfferFile, Swap];
  page_approve_list: [ApproveList, ListSummary | null];
  page_review_proposal: [ProposalFile, ProposalReview];
  page_approve_proposal: [ProposalFile, ProposalReview];
  page_cancel_proposal: [ProposalFile, null];
  page_create_circle: [NewCircle, Circle];
  page_join_circle: [CircleInvitation, Circle];
  page_leave_circle: [CircleName, null];
  page_check_clearing: [Clear, FileReport];
  page_clear: [Clear, null];
  page_cycle_progress: [CircleName, CycleJob | null];
  page_answer_cycle: [CycleAnswer, null];
  page_public_view: [Id, PublicView];
  page_check_evidence: [EvidenceFile, Evidence];
  page_prove_funds: [ProveFunds, Download];
  page_programs: [Nothing, Array<Program>];
  page_read_rows: [Rows, RowsPreview];
  page_run: [RunRequest, RunResult];
  page_propose_run: [ProposeRun, JointRun];
  page_show_run: [Id, RunReport];
  page_check_join: [JoinRun, RowsPreview];
  page_join_run: [JoinRun, JointRun];
  page_decline_run: [Id, JointRun];
  page_pay_run: [PayRun, Payment];
  page_issue: [Issue, Payment];
  page_freeze: [Freeze, FreezeState];
  page_forced_transfers: [ForcedAsset, Array<ForcedTransfer>];
  page_review_forced: [ForcedOrder, ForcedTransfer];
  page_order_forced: [ForcedOrder, null];
  page_cancel_forced: [ForcedOwner, null];
  page_execute_forced: [ForcedTerms, null];
  page_export_audit: [AuditPartQuery, AuditPart];
  page_network: [Nothing, Network];
  page_motions: [Nothing, Motions];
  page_vote: [Vote, string];
}

/** The `code` of a JSON-RPC error. */
export const Code = {
  /** A fault in Tacit, or a check that failed. */
  fault: 1,
  /** Bad input. Nothing was sent. */
  input: 2,
  /** The ledger's rules refuse it. Nothing moved. */
  refused: 3,
  /** A payment may still be paid. */
  unknown: 4,
  /** The wallet that the call needs is not unlocked. */
  locked: 5,
  /** The token does not allow it. */
  forbidden: 6,
  /** The wallet cannot see far enough back to know. */
  unseen: 7,
  /** This wallet never sent the payment to be cancelled. */
  neverSent: 8,
} as const;

/**
 * The wallet that signs in another's place: an owner's or a delegate's.
 */
export type ActingWallet = {
  name: string,
  passphrase: string,
};

/**
 * Sets up a standing order, unless it exists.
 */
export type AddStandingOrder = {
  /**
   * If the unlocked wallet has another address, the call fails as `locked`.
   */
  payer?: string,
  /**
   * The default follows from the other parameters.
   */
  id?: string,
  payee: string,
  amount: string,
  asset: string,
  ref?: string,
  memo?: string,
  /**
   * `week`, `month` or `month-end`.
   */
  every: string,
  first: string,
  until?: string,
  circle?: string,
  direct?: boolean,
  /**
   * Who alone may send its payments. By default its approvers may.
   */
  senders?: Array<string>,
};

export type AddWebhook = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  wallet: string,
  /**
   * The wallet's own. A webhook outlasts the lock, so an unlocked page alone must not add one.
   */
  passphrase: string,
  name: string,
  url: string,
};

/**
 * SS58.
 */
export type Address = string;

export type Addresses = {
  addresses: Array<string>,
};

/**
 * In the asset's units, with all of its decimals and a point, such as "12.50".
 */
export type Amount = string;

/**
 * Whether an asset's issuer must approve its holders.
 */
export type ApprovalRule = {
  asset: string,
  /**
   * If true, only the issuer and the accounts that it has approved can be paid.
   */
  approval_required: boolean,
};

/**
 * Approves holders of an asset that the wallet issues, or revokes that. It is safe to repeat.
 */
export type ApproveHolders = {
  asset: string,
  /**
   * Addresses, or the names of contacts or local wallets.
   */
  accounts: Array<string>,
  /**
   * False revokes their approval.
   */
  approved: boolean,
};

/**
 * The service then pays what is due, if its signer is a sender of the list.
 */
export type ApproveList = {
  /**
   * The call fails as `locked` if another tab has unlocked the wallet for another owner.
   */
  owner: string,
  list: string,
  /**
   * The owner has read the list's `question`, and approves all the same.
   */
  accept_doubts: boolean,
};

/**
 * Asks for every balance of an asset that the wallet audits.
 */
export type AuditBalancesQuery = {
  asset: string,
  /**
   * A day such as "2026-12-31", which ends in the company's time zone. The default is now.
   */
  as_of?: string,
};

export type AuditFormat = "csv" | "json";

/**
 * The payments of some blocks.
 */
export type AuditPage = {
  /**
   * There may be none, and still a `next`.
   */
  payments: Array<AuditedPayment>,
  /**
   * The `after` of the next page, or null if this is the last.
   */
  next: string | null,
};

export type AuditPart = {
  text: string,
  /**
   * How many payments the file has so far.
   */
  written: number,
  /**
   * The query's `after` for the next part, or null if the file is complete.
   */
  next: string | null,
};

/**
 * Asks for one part of a file, so that the service never holds it whole.
 */
export type AuditPartQuery = {
  query: AuditQuery,
  format: AuditFormat,
  /**
   * The `written` of the part before, or zero.
   */
  written: number,
};

/**
 * Asks for the payments of an asset that the wallet audits. Every limit counts as inside.
 */
export type AuditQuery = {
  asset: string,
  /**
   * The sender or the recipient, by its address or the name of a contact or a local wallet.
   */
  account?: string,
  /**
   * The least amount.
   */
  min?: string,
  /**
   * The greatest amount.
   */
  max?: string,
  /**
   * One of transfer, issue, deposit, withdrawal, burn, swap, forced and cleared.
   */
  kind?: string,
  /**
   * The first day, such as "2026-12-01", in the company's time zone.
   */
  since?: string,
  /**
   * The last day.
   */
  until?: string,
  /**
   * The first block.
   */
  from?: number,
  /**
   * The last block.
   */
  to?: number,
  /**
   * The default is the oldest first.
   */
  newest_first?: boolean,
  /**
   * The `next` of the page before, which fixes the period and the order. Repeat the other filters.
   */
  after?: string,
};

/**
 * One account's confidential balance.
 */
export type AuditedAccount = {
  address: Address,
  total: Amount,
  /**
   * The part of the total that is paid in and not yet settled.
   */
  pending: Amount,
};

/**
 * Every balance of an asset, and whether they add up.
 */
export type AuditedBalances = {
  asset: string,
  /**
   * The final block that the balances are from.
   */
  block: number,
  /**
   * That block's time.
   */
  time: Time,
  accounts: Array<AuditedAccount>,
  /**
   * The sum of the accounts, or the words "over 64 bits" if no asset can have that much.
   */
  total: Amount,
  /**
   * The sum of the public balances.
   */
  public: Amount,
  /**
   * What was issued, less what was burnt.
   */
  supply: Amount,
  /**
   * Whether `total` and `public` add up to `supply`.
   */
  conserved: boolean,
};

/**
 * A payment, as its auditor reads it.
 */
export type AuditedPayment = {
  /**
   * Its ID on the chain.
   */
  id: string,
  time: Time,
  block: number | null,
  kind: Kind,
  sender: Address,
  recipient: Address,
  amount: Amount,
  status: Status,
  ref: string,
  memo: string,
  memo_unreadable: boolean,
  swap: boolean,
  circle: string | null,
  cycle: number | null,
  /**
   * It is the proven sum of a cycle's lines, which did not add up to it.
   */
  flagged: boolean,
  /**
   * The issuer's reason, if it was forced.
   */
  forced: string | null,
};

/**
 * A wallet's money in one asset, with that asset's terms.
 */
export type Balance = {
  /**
   * How many digits the asset's amounts have after the point.
   */
  decimals: number,
  /**
   * The account that issues the asset.
   */
  issuer: Address,
  /**
   * The account that can read all of the asset's amounts, if there is one.
   */
  auditor: Address | null,
  asset: string,
  total: Amount,
  spendable: Amount,
  pending: Amount,
  public: Amount,
  sending_frozen: boolean,
  receiving_frozen: boolean,
  under_order: boolean,
  /**
   * The issuer must approve the asset's holders, and has not approved this one.
   */
  unapproved: boolean,
  /**
   * The age of the final block that this is from. Null for block zero.
   */
  block_age_seconds: number | null,
};

/**
 * A file's bytes, in base64.
 */
export type Base64 = string;

/**
 * Gives a payment up. The answer comes once it has failed for good or turns out to be paid.
 */
export type Cancel = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  payer?: string,
  id: string,
};

/**
 * Cancels scheduled payments or, in a joint account, votes to. One may turn out to be paid.
 */
export type CancelScheduled = {
  /**
   * If the unlocked wallet has another address, the call fails as `locked`.
   */
  payer?: string,
  ids: Array<string>,
};

/**
 * Ends a standing order or, in a joint account, votes to. The answer has what is left of it.
 */
export type CancelStandingOrder = {
  /**
   * If the unlocked wallet has another address, the call fails as `locked`.
   */
  payer?: string,
  id: string,
};

export type CheckedOffer = {
  swap: Swap,
  /**
   * An estimate, from the blocks that are left.
   */
  seconds_left: number,
};

/**
 * Another account's request, whose signature holds.
 */
export type CheckedRequest = {
  /**
   * The ID of its payment.
   */
  id: string,
  payee: Address,
  /**
   * A contact's or a local wallet's. If it is null, nothing is known of who the payee is.
   */
  payee_name: string | null,
  /**
   * The payee itself, one of its owners, or its delegate.
   */
  signer: Address,
  /**
   * What paying it sends.
   */
  amount: Amount,
  asset: string,
  /**
   * What the payee says that it has received of the invoice already, if anything.
   */
  received: Amount | null,
  ref: string,
  /**
   * The payee's own words, which prove nothing of who it is.
   */
  memo: string,
  /**
   * A day such as "2026-12-31".
   */
  due: string | null,
  expires: Time,
  /**
   * This account's payment of it, unless that has failed.
   */
  payment: Payment | null,
  /**
   * This account's other payments to the payee under its reference.
   */
  earlier: Array<Payment>,
  /**
   * Why the wallet will not pay it, if it will not.
   */
  refusal: string | null,
};

/**
 * A fixed list of accounts, among which a payment hides its payee.
 */
export type Circle = {
  name: string,
  asset: string,
  members: Array<Address>,
  /**
   * The members who have not agreed yet.
   */
  invited: Array<Address>,
  active: boolean,
  /**
   * Whether this wallet has agreed to be in it.
   */
  joined: boolean,
  /**
   * The bytes that a cycle has for the lines from one member to another.
   */
  line_bytes: number,
};

/**
 * A circle as its user saw it. Its name may have passed to another since.
 */
export type CircleInvitation = {
  circle: string,
  members: Array<string>,
};

export type CircleName = {
  circle: string,
};

export type Clear = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  payer?: string,
  circle: string,
  /**
   * A payment file, unless the member has nothing to pay.
   */
  content?: Base64,
  /**
   * Members who are not to take part.
   */
  without?: Array<string>,
  /**
   * Also pays the lines that repeat or resemble an earlier payment, as the run of this name.
   */
  again?: string,
  /**
   * Leaves those lines out.
   */
  rest?: boolean,
  /**
   * The places of single lines to pay. This and `skip` win over every other answer.
   */
  pay?: Array<string>,
  /**
   * The places of single lines to leave out.
   */
  skip?: Array<string>,
  /**
   * Pays each IBAN's contact, whatever the file calls it.
   */
  accept_names?: boolean,
  /**
   * Answers a report's `unseen`: no line was paid in the history that the wallet cannot see.
   */
  assume_new?: boolean,
};

export type Connect = {
  node: string,
};

export type Contact = {
  name: string,
  address: Address,
  iban: string | null,
  key: PinnedKey | null,
};

/**
 * What a table of contacts has done, or would do.
 */
export type ContactImport = {
  imported: boolean,
  new: number,
  updated: number,
  unchanged: number,
  conflicts: number,
  lines: Array<ImportedContact>,
  /**
   * What was left out of the file.
   */
  notes: Array<string>,
};

export type ContactOutcome = "new" | "updated" | "unchanged" | "conflict";

/**
 * Which contacts to list. With no parameters, it is all of them.
 */
export type ContactQuery = {
  /**
   * Words of a name, or the start of an address or an IBAN.
   */
  search?: string,
  /**
   * The last name of the page before.
   */
  after?: string,
  /**
   * The most contacts to list, from 1 to 1,000.
   */
  limit?: number,
};

export type ContactTable = {
  content: Base64,
};

/**
 * One round of clearing. `paid`, `received` and `net` are what has moved, so they are zero unless it has settled.
 */
export type Cycle = {
  cycle: number,
  circle: string,
  asset: string,
  status: CycleStatus,
  paid: Amount,
  received: Amount,
  net: Amount,
  /**
   * Null until every row is in.
   */
  position: Position | null,
  /**
   * By how much the wallet's funds fall short, if they do.
   */
  shortfall: Amount | null,
  participants: Array<Participant>,
  /**
   * About how long it stays open.
   */
  seconds_left: number,
  /**
   * Why it failed, in words.
   */
  reason: string | null,
  /**
   * Those because of whom it failed.
   */
  missing: Array<Address>,
  /**
   * How many of the file's lines are not paid.
   */
  unpaid: number,
  /**
   * It had settled before this call, which moved nothing.
   */
  repeated: boolean,
};

/**
 * The user's answer to the position that was shown for `cycle`.
 */
export type CycleAnswer = {
  circle: string,
  cycle: number,
  confirm: boolean,
};

export type CycleJob = {
  stage: CycleStage,
  /**
   * Null until a cycle is open.
   */
  cycle: Cycle | null,
  /**
   * Why it ended without the cycle's outcome.
   */
  error: string | null,
};

/**
 * At `asking`, every row is in, and the user must confirm or decline.
 */
export type CycleStage = "entering" | "asking" | "confirming" | "declining" | "ended";

export type CycleStatus = "open" | "settled" | "failed";

export type DailyBalance = {
  /**
   * A day such as "2026-12-31".
   */
  day: string,
  /**
   * The balance at the end of that day. For today, it is the present balance.
   */
  balance: Amount,
};

/**
 * A wallet's confidential balance in one asset over time.
 */
export type DailyBalances = {
  /**
   * The asset's name.
   */
  asset: string,
  /**
   * The company's time zone, which the days are in.
   */
  time_zone: string,
  /**
   * Oldest first.
   */
  days: Array<DailyBalance>,
  /**
   * The wallet lacks the payments up to this time, so the days before it are left out.
   */
  missing_until: Time | null,
};

/**
 * Which days' closing balances to list.
 */
export type DailyBalancesQuery = {
  /**
   * The asset's name, such as "EUR".
   */
  asset: string,
  /**
   * How many days, from 1 to 3,660. The default is 30.
   */
  days?: number,
  /**
   * The last day, such as "2026-12-31", in the company's time zone. The default is today.
   */
  to?: string,
};

/**
 * With `differs`, something is paid, but not the amount. With `nothing`, the output is not above zero.
 */
export type DebtStatus = "nothing" | "unpaid" | "paid" | "differs";

export type Device = {
  backend: string,
  name: string,
  software: boolean,
};

export type Direction = "in" | "out";

export type DirectionFilter = "in" | "out";

/**
 * Why a line is not paid without the user's word. It stays listed once it is answered.
 */
export type Doubt = {
  reason: Reason,
  message: string,
  earlier: Earlier | null,
};

/**
 * A file.
 */
export type Download = {
  /**
   * A name to save it under.
   */
  file_name: string,
  /**
   * Its contents.
   */
  text: string,
};

/**
 * A payment that a line may repeat.
 */
export type Earlier = {
  id: string,
  amount: Amount,
  ref: string,
  memo: string,
  status: Status,
  time: Time,
};

/**
 * Changes of payments' statuses, oldest first.
 */
export type EventPage = {
  events: Array<PaymentEvent>,
  /**
   * Pass it as `after` for the following events.
   */
  cursor: string,
  /**
   * A node that has pruned its blocks lacks the payments up to this time.
   */
  missing_until: Time | null,
};

/**
 * Waits up to `wait_seconds` for a change. `after: "now"` answers at once, with only a cursor.
 */
export type EventQuery = {
  /**
   * The last cursor that you have handled. Without it, the events start with the first.
   */
  after?: string,
  /**
   * The service waits for 50 seconds at most.
   */
  wait_seconds?: number,
};

export type Evidence = { "kind": "receipt" } & PaymentEvidence | { "kind": "funds" } & FundsEvidence;

export type EvidenceFile = {
  content: Base64,
  /**
   * What the verifier of a proof of funds chose.
   */
  challenge?: string,
};

export type Excerpt = {
  bytes: number,
  /**
   * The first bytes, in hex.
   */
  start: string,
};

export type Executor = {
  address: Address,
  member: string | null,
  /**
   * Null if the executor does not answer, or this wallet may not ask it.
   */
  device: Device | null,
  /**
   * False if this wallet cannot sign or the executor refuses it. It may be running all the same.
   */
  may_ask: boolean,
};

export type ExportWallet = {
  /**
   * If another tab has unlocked another wallet, the call fails as `locked`.
   */
  name: string,
  /**
   * The wallet's own. A backup outlasts the lock, so an unlocked page alone must not give one.
   */
  passphrase: string,
  backup_passphrase: string,
  /**
   * Leaves out the phrase and the contacts.
   */
  view_only: boolean,
};

/**
 * The paying of one file. It is complete once it has stopped `running` and all that is `due` is `paid` or `listed`.
 */
export type FileJob = {
  /**
   * Names it in later calls, until the service stops.
   */
  job: string,
  /**
   * This, `asset` and `direct` are as its caller gave them.
   */
  file_name: string | null,
  asset: string | null,
  direct: boolean,
  /**
   * The name of its run, if that has one.
   */
  run: string | null,
  started: Time,
  running: boolean,
  /**
   * Why it stopped early. Lines that were on their way may still be paid.
   */
  error: string | null,
  /**
   * How many lines are not left out.
   */
  due: number,
  /**
   * How many of those are paid or settled.
   */
  paid: number,
  /**
   * How many of those were paid before this job.
   */
  paid_before: number,
  /**
   * How many of those that are unpaid wait in lists, for approvals or for their days.
   */
  listed: number,
  /**
   * The names of those lists.
   */
  lists: Array<string>,
  left_out: number,
};

/**
 * A job, and a page of its lines.
 */
export type FileJobPage = {
  /**
   * In the file's order, with those that are left out.
   */
  payments: Array<FileLine>,
  /**
   * Names it in later calls, until the service stops.
   */
  job: string,
  /**
   * This, `asset` and `direct` are as its caller gave them.
   */
  file_name: string | null,
  asset: string | null,
  direct: boolean,
  /**
   * The name of its run, if that has one.
   */
  run: string | null,
  started: Time,
  running: boolean,
  /**
   * Why it stopped early. Lines that were on their way may still be paid.
   */
  error: string | null,
  /**
   * How many lines are not left out.
   */
  due: number,
  /**
   * How many of those are paid or settled.
   */
  paid: number,
  /**
   * How many of those were paid before this job.
   */
  paid_before: number,
  /**
   * How many of those that are unpaid wait in lists, for approvals or for their days.
   */
  listed: number,
  /**
   * The names of those lists.
   */
  lists: Array<string>,
  left_out: number,
};

/**
 * Gives a job's progress, and a page of its lines.
 */
export type FileJobQuery = {
  job: string,
  /**
   * How many lines to pass over.
   */
  offset?: number,
  /**
   * The most lines to give: 100 by default, and up to 1,000.
   */
  limit?: number,
};

export type FileLine = {
  line: number,
  /**
   * Names it in `pay` and `skip`, since several payments can share a line.
   */
  place: string,
  id: string,
  /**
   * As the file has it.
   */
  payee: string,
  address: Address | null,
  /**
   * The name of the account that is paid.
   */
  contact: string | null,
  amount: Amount,
  asset: string,
  ref: string,
  memo: string,
  /**
   * The name of the circle that it goes through.
   */
  circle: string | null,
  status: Status,
  repeated: boolean,
  paid_at: Time | null,
  left_out: boolean,
  undecided: boolean,
  doubts: Array<Doubt>,
  /**
   * Its day, if that is still to come.
   */
  due: string | null,
  /**
   * Whether a list is to pay it, on its day or once the owners approve.
   */
  for_list: boolean,
  /**
   * The name of that list, once there is one.
   */
  list: string | null,
};

/**
 * A payment file: what it would pay, and what is wrong with it.
 */
export type FileReport = {
  payments: Array<FileLine>,
  /**
   * Nothing is paid while there is one.
   */
  problems: Array<Problem>,
  warnings: Array<Remark>,
  totals: Array<FileSum>,
  run: FileRun,
  /**
   * Sentences that say who can see the payees of the lines that are still to be sent.
   */
  visibility: Array<string>,
  /**
   * An open question: the wallet cannot see far enough back. `assume_new` answers it.
   */
  unseen: string | null,
};

export type FileRun = {
  name: string | null,
  /**
   * This list was started before, and paying it finishes that run.
   */
  retry: boolean,
};

/**
 * What is `unpaid` is neither left out, `paid` nor `settled`.
 */
export type FileSum = {
  asset: string,
  payments: number,
  total: Amount,
  unpaid_payments: number,
  unpaid: Amount,
};

export type ForcedAsset = {
  asset: string,
};

/**
 * An `id` is ordered at most once.
 */
export type ForcedOrder = {
  id: string,
  terms: ForcedTerms,
  reason: string,
};

export type ForcedOwner = {
  owner: string,
  asset: string,
};

/**
 * The auditor states them again, so that an order which was replaced meanwhile is not carried out.
 */
export type ForcedTerms = {
  owner: string,
  payee: string,
  amount: string,
  asset: string,
};

/**
 * An issuer's order to move an account's money.
 */
export type ForcedTransfer = {
  owner: Address,
  payee: Address,
  /**
   * Null unless the wallet can read it, as the issuer's and the auditor's can.
   */
  amount: Amount | null,
  asset: string,
  reason: string,
};

/**
 * What is left of a balance if every listed payment is made on its day, and nothing comes in.
 */
export type Forecast = {
  asset: string,
  balance: Amount,
  /**
   * The first day whose payments the balance does not cover.
   */
  runs_out: string | null,
  days: Array<ForecastDay>,
};

/**
 * A day on which payments are due.
 */
export type ForecastDay = {
  day: string,
  payments: number,
  amount: Amount,
  /**
   * What is left afterwards.
   */
  left: Amount,
  /**
   * What is lacking by then, if anything is.
   */
  short: Amount | null,
};

/**
 * What is left out stays as it is.
 */
export type Freeze = {
  account: string,
  asset: string,
  sending?: boolean,
  receiving?: boolean,
};

/**
 * What an asset's issuer has frozen of an account.
 */
export type FreezeState = {
  address: Address,
  asset: string,
  sending_frozen: boolean,
  receiving_frozen: boolean,
};

/**
 * What a sound proof of funds shows.
 */
export type FundsEvidence = {
  owner: Address,
  amount: Amount,
  asset: string,
  exact: boolean,
  block: number,
  time: Time,
  has_inbox: boolean,
  current: boolean,
};

export type Governor = {
  address: Address,
  member: string,
};

/**
 * Newest first. A search may give few payments or none, and still a `next`.
 */
export type HistoryPage = {
  payments: Array<Payment>,
  /**
   * Pass it as `before` for the following page. It is null at the end.
   */
  next: string | null,
  /**
   * A node that has pruned its blocks lacks the payments up to this time.
   */
  missing_until: Time | null,
};

/**
 * Which payments to list. A payment must meet every condition that is given.
 */
export type HistoryQuery = {
  /**
   * The asset's name, such as "EUR".
   */
  asset: string,
  /**
   * Words of a name, a reference or a memo, or an ID, a status, a day or an amount.
   */
  search?: string,
  /**
   * The first day, such as "2026-12-01", in the company's time zone.
   */
  from?: string,
  /**
   * The last day.
   */
  to?: string,
  /**
   * Whether the money came in or went out.
   */
  direction?: DirectionFilter,
  /**
   * The other party: an address, a name or a contact's IBAN.
   */
  party?: string,
  /**
   * The `next` of the page before.
   */
  before?: string,
  /**
   * The most payments on the page, from 1 to 1,000. The default is 50.
   */
  limit?: number,
};

/**
 * Accounts that an asset's issuer has approved as holders, or has not.
 */
export type HolderList = {
  asset: string,
  accounts: Array<Address>,
  /**
   * Whether these accounts are approved.
   */
  approved: boolean,
  /**
   * If true, only the issuer and the accounts that it has approved can be paid.
   */
  approval_required: boolean,
};

/**
 * Some of an asset's holders.
 */
export type HolderPage = {
  /**
   * The `after` of the next page, or null if this is the last. Even an empty page may have one.
   */
  next: string | null,
  asset: string,
  accounts: Array<Address>,
  /**
   * Whether these accounts are approved.
   */
  approved: boolean,
  /**
   * If true, only the issuer and the accounts that it has approved can be paid.
   */
  approval_required: boolean,
};

/**
 * Asks for a page of an asset's holders.
 */
export type HolderQuery = {
  asset: string,
  /**
   * True for the approved accounts. False for the others that have had a confidential balance.
   */
  approved: boolean,
  /**
   * The `next` of the page before.
   */
  after?: string,
};

export type Id = {
  /**
   * The ID of a payment or of a run.
   */
  id: string,
};

export type IdleLock = {
  /**
   * With null, the wallet stays unlocked.
   */
  seconds: number | null,
};

/**
 * Makes a request of each invoice in a table, unless any line has a problem.
 */
export type ImportInvoices = {
  /**
   * A CSV, TSV or xlsx file, in base64.
   */
  content: Base64,
  /**
   * The asset of the lines that name none.
   */
  asset?: string,
  /**
   * Lets a line take the place of another request with its reference.
   */
  replace?: boolean,
  /**
   * Checks the file, and keeps nothing.
   */
  dry_run?: boolean,
};

export type ImportWallet = {
  name: string,
  /**
   * The new wallet's. An empty one is none.
   */
  passphrase: string,
  content: Base64,
  backup_passphrase: string,
};

export type ImportedContact = {
  line: number,
  name: string,
  address: Address | null,
  iban: string | null,
  outcome: ContactOutcome,
  /**
   * Why it is a conflict.
   */
  cause: string | null,
};

/**
 * Checks another account's request, and sends nothing.
 */
export type InspectRequest = {
  /**
   * Its link, or the text of its file.
   */
  request: string,
};

/**
 * What importing a list of invoices did, or would do.
 */
export type InvoiceReport = {
  /**
   * False after a preview, and for a list that has problems.
   */
  imported: boolean,
  /**
   * How many lines have a new reference.
   */
  added: number,
  /**
   * How many take the place of a request with their reference.
   */
  replaced: number,
  /**
   * How many are kept already.
   */
  unchanged: number,
  /**
   * The first 1,000 of those that are added or replaced.
   */
  requests: Array<RequestSummary>,
  problems: Array<Remark>,
  warnings: Array<Remark>,
};

export type Issue = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  payer?: string,
  id: string,
  payee: string,
  amount: string,
  asset: string,
  wait?: Wait,
  assume_new?: boolean,
  id_is_random?: boolean,
};

/**
 * Reports on a job as pain.002.
 */
export type JobName = {
  job: string,
};

export type JoinRun = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  party: string,
  id: string,
  /**
   * Null for a role without columns, or to go on with the file that was given before.
   */
  content: Base64 | null,
  /**
   * For any of the role's columns, its heading in the file.
   */
  headings: Record<string,
  string>,
};

/**
 * A run of a joint program.
 */
export type JointRun = {
  id: string,
  program: string,
  proposer: Address,
  parties: Array<RunParty>,
  /**
   * This account's, if it is a party.
   */
  role: string | null,
  status: RunStatus,
  /**
   * What it waits for, or why it failed, as the rest of a sentence that starts with "The run".
   */
  detail: string,
  time: Time,
  expires: Time,
};

/**
 * What the parties of a joint program agree to.
 */
export type JointTerms = {
  text: string,
  roles: Array<ProgramRole>,
  /**
   * A sentence on who owes which output, if anyone does.
   */
  owed: string | null,
  /**
   * Sentences on what no program can rule out.
   */
  cautions: Array<string>,
};

export type Kind = "transfer" | "issue" | "deposit" | "withdrawal" | "burn";

/**
 * Some of a list's lines, as its `novelty` counts them.
 */
export type LineFilter = "new" | "changed" | "doubtful";

/**
 * A list with its lines.
 */
export type ListDetails = {
  /**
   * Those that were asked for, in the order in which they were given.
   */
  payments: Array<ReviewedPayment>,
  /**
   * How many pass the search and the filter, on all pages.
   */
  matches: number,
  novelty: ListNovelty,
  /**
   * The standing order that they come from. Only a joint account's owners are asked again for its later years.
   */
  standing_order: StandingOrder | null,
  /**
   * The lines of the last list like it whose payees it lacks.
   */
  dropped: Array<ScheduledPayment>,
  /**
   * The lines that approving it cancels.
   */
  replaces: Array<ScheduledPayment>,
  /**
   * The delegates who can pay from the account without any approval.
   */
  unbound_delegates: Array<Person>,
  /**
   * What an owner must accept in order to approve it.
   */
  question: string | null,
  /**
   * Why it cannot be approved.
   */
  fault: string | null,
  /**
   * Its name, such as `list-7`.
   */
  list: string,
  /**
   * What its preparer calls it.
   */
  title: string,
  status: ListStatus,
  preparer: Person,
  prepared_at: Time,
  /**
   * When it lapses, if it is open and its status stays as it is.
   */
  lapses_at: Time | null,
  /**
   * How many approvals it has, and how many it needs.
   */
  approvals: number,
  threshold: number,
  votes: Array<ListVote>,
  /**
   * Who alone may send its payments. If it names nobody, its approvers may.
   */
  senders: Array<Person>,
  lines: number,
  /**
   * Empty if this wallet has not read its lines.
   */
  totals: Array<ListSum>,
  /**
   * Whether it waits for this wallet's signer to approve it.
   */
  can_approve: boolean,
  /**
   * Whether that signer can reject it, or withdraw it as its preparer.
   */
  can_reject: boolean,
};

/**
 * How much of a whole list is new.
 */
export type ListNovelty = {
  /**
   * The payees whom the account has not paid before.
   */
  new_payees: number,
  /**
   * The lines to them.
   */
  new: number,
  /**
   * The lines whose payees were last paid other amounts.
   */
  changed: number,
  /**
   * The lines that may repeat other payments.
   */
  doubtful: number,
};

export type ListQuery = {
  /**
   * If the unlocked wallet has another address, the call fails as `locked`.
   */
  payer?: string,
  /**
   * Such as `list-7`.
   */
  list: string,
  /**
   * Keeps the lines whose payee, reference, memo, ID or day has this text.
   */
  search?: string,
  /**
   * Keeps only these lines.
   */
  only?: LineFilter,
  /**
   * How many lines to pass over.
   */
  offset?: number,
  /**
   * The most lines to give: all by default.
   */
  limit?: number,
};

/**
 * Only a list that is `waiting` for approvals, or `approved`, may yet pay.
 */
export type ListStatus = "waiting" | "approved" | "finished" | "rejected" | "withdrawn" | "lapsed";

/**
 * What is `open` may yet be paid.
 */
export type ListSum = {
  asset: string,
  payments: number,
  total: Amount,
  open_payments: number,
  open: Amount,
};

/**
 * Payments that the account's owners approve together.
 */
export type ListSummary = {
  /**
   * Its name, such as `list-7`.
   */
  list: string,
  /**
   * What its preparer calls it.
   */
  title: string,
  status: ListStatus,
  preparer: Person,
  prepared_at: Time,
  /**
   * When it lapses, if it is open and its status stays as it is.
   */
  lapses_at: Time | null,
  /**
   * How many approvals it has, and how many it needs.
   */
  approvals: number,
  threshold: number,
  votes: Array<ListVote>,
  /**
   * Who alone may send its payments. If it names nobody, its approvers may.
   */
  senders: Array<Person>,
  lines: number,
  /**
   * Empty if this wallet has not read its lines.
   */
  totals: Array<ListSum>,
  /**
   * Whether it waits for this wallet's signer to approve it.
   */
  can_approve: boolean,
  /**
   * Whether that signer can reject it, or withdraw it as its preparer.
   */
  can_reject: boolean,
};

/**
 * A rejection takes back an earlier approval.
 */
export type ListVote = {
  owner: Person,
  approved_at: Time | null,
  rejected_at: Time | null,
};

/**
 * The lists that are open or ended in the last 90 days: those that wait first, and then the newest.
 */
export type ListsPage = {
  lists: Array<ListSummary>,
  total: number,
  /**
   * How many wait for this wallet's signer to approve them.
   */
  to_approve: number,
};

export type ListsQuery = {
  /**
   * How many to pass over.
   */
  offset?: number,
  /**
   * The most to give: 100 by default, and up to 1,000.
   */
  limit?: number,
};

/**
 * One of the wallets in a home.
 */
export type LocalWallet = {
  name: string,
  address: Address,
  has_passphrase: boolean,
  view_only: boolean,
  joint: boolean,
};

export type Motions = {
  /**
   * Null unless the wallet signs with a governor's key.
   */
  governor: Governor | null,
  open: Array<OpenMotion>,
};

export type Name = {
  name: string,
};

export type NamedList = {
  /**
   * If the unlocked wallet has another address, the call fails as `locked`.
   */
  payer?: string,
  /**
   * Such as `list-7`.
   */
  list: string,
};

export type NamedOwners = {
  threshold: number,
  /**
   * Each an address, or the name of a contact or a local wallet.
   */
  accounts: Array<string>,
};

export type NamedParty = {
  role: string,
  /**
   * An address, or the name of a contact or a local wallet.
   */
  account: string,
};

export type Network = {
  node: string,
  /**
   * Anyone can forge a development network's proofs.
   */
  development: boolean,
  paused: boolean,
  best_block: number,
  finalized_block: number,
  pending_terms: number,
  max_pending_terms: number,
  open_batches: number,
  queued_runs: number,
  validators: Array<Validator>,
  executors: Array<Executor>,
  /**
   * The last minutes in equal steps, oldest first.
   */
  samples: Array<Sample>,
};

export type NewCircle = {
  name: string,
  asset: string,
  /**
   * The other members, each as a payee is named.
   */
  members: Array<string>,
};

export type NewContact = {
  name: string,
  address: string,
  iban?: string,
};

export type NewOffer = {
  offer: CheckedOffer,
  file: Download,
};

export type NewPhrase = {
  words: Array<string>,
};

/**
 * Asks to be paid. Repeating the call adds no second request.
 */
export type NewRequest = {
  /**
   * Such as an invoice's number, in up to 35 characters. Payments are matched by it.
   */
  ref: string,
  /**
   * Digits with at most a decimal point.
   */
  amount: string,
  asset: string,
  /**
   * Up to 140 characters, which the payer sees and its payment carries.
   */
  memo?: string,
  /**
   * A day such as "2026-12-31", in the company's time zone.
   */
  due?: string,
  /**
   * Who owes it. This is never sent.
   */
  customer?: string,
  /**
   * Lets it take the place of another request with its reference.
   */
  replace?: boolean,
  /**
   * For how many days its link can be paid. The default ends 90 days from now or from the due day.
   */
  valid_days?: number,
};

/**
 * A new or a restored wallet. An empty passphrase is none.
 */
export type NewWallet = {
  name: string,
  phrase: string,
  passphrase: string,
  /**
   * For a joint account.
   */
  owners?: NamedOwners,
};

/**
 * A webhook that was just added.
 */
export type NewWebhook = {
  /**
   * Checks its signatures. It cannot be shown again.
   */
  secret: string,
  /**
   * The owner's name for it.
   */
  name: string,
  /**
   * Where its messages go.
   */
  url: string,
  /**
   * When it last took a message.
   */
  last_delivery: Time | null,
  /**
   * Null unless the last attempt failed.
   */
  failure: WebhookFailure | null,
};

export type NodeState = {
  url: string,
  reachable: boolean,
  stalls: Array<Stall>,
};

/**
 * The parameters of a method that has none.
 */
export type Nothing = Record<string, never>;

export type OfferFile = {
  content: Base64,
};

export type OpenMotion = {
  motion: number,
  proposer: string,
  proposal: string | null,
  /**
   * What single members could do afterwards, and cannot now.
   */
  risks: Array<string>,
  ayes: Array<Address>,
  nays: Array<Address>,
  needed: number,
  last_block: number,
};

/**
 * A payment or an issue to review. The call fails as sending it would, and sends nothing.
 */
export type Order = {
  payee: string,
  amount: string,
  asset: string,
  ref?: string,
  memo?: string,
  /**
   * Pays through no circle.
   */
  direct?: boolean,
};

/**
 * An output that one party owes another.
 */
export type Owed = {
  output: string,
  payer: Address,
  payer_name: string | null,
  payee: Address,
  payee_name: string | null,
  /**
   * Whether this account is the payer.
   */
  is_payer: boolean,
  amount: Amount,
  asset: string,
  /**
   * The sum of the payer's payments that cite the run.
   */
  paid: Amount,
  status: DebtStatus,
};

export type Owners = {
  threshold: number,
  accounts: Array<Address>,
};

export type Participant = {
  address: Address,
  name: string | null,
  has_row: boolean,
  has_confirmed: boolean,
};

/**
 * An `id` is paid at most once, however often it is sent. The answer comes once `wait` is reached.
 * An unknown field is an error, since a misspelt one must not be dropped in silence.
 */
export type Pay = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  payer?: string,
  /**
   * The caller's own name for this payment. Store it before the call.
   */
  id: string,
  /**
   * An address, or the name of a contact or a local wallet.
   */
  payee: string,
  /**
   * Digits with at most a decimal point.
   */
  amount: string,
  asset: string,
  ref?: string,
  memo?: string,
  wait?: Wait,
  /**
   * Answers the error `unseen`: the user says that it was not paid before.
   */
  assume_new?: boolean,
  /**
   * Old history cannot hold such an ID. The call fails while a look-alike is unresolved.
   */
  id_is_random?: boolean,
  /**
   * The circle to pay through. The default is the largest that has the payee, if any has.
   */
  circle?: string,
  /**
   * Pays through no circle, so that every node sees the payee.
   */
  direct?: boolean,
};

/**
 * Pays another account's request, at most once.
 */
export type PayRequest = {
  /**
   * Its link, or the text of its file.
   */
  request: string,
  /**
   * If the wallet has another address, the call fails as `locked`.
   */
  payer?: string,
  wait?: Wait,
  /**
   * Answers the error `unseen`: the user says that it was not paid before.
   */
  assume_new?: boolean,
  /**
   * The circle to pay through. The default is the largest that has the payee, if any has.
   */
  circle?: string,
  /**
   * Pays through no circle, so that every node sees the payee.
   */
  direct?: boolean,
};

/**
 * Pays what a run's result says that this account owes, at most once.
 */
export type PayRun = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  payer: string,
  id: string,
  /**
   * Answers the error `unseen`: the user says that it was not paid before.
   */
  assume_new: boolean,
};

/**
 * One of a wallet's payments.
 */
export type Payment = {
  /**
   * The sender's own ID if this wallet knows it, and else `chain_id`.
   */
  id: string,
  chain_id: string,
  kind: Kind,
  direction: Direction,
  counterparty: Address,
  /**
   * A contact's or a local wallet's.
   */
  counterparty_name: string | null,
  amount: Amount,
  asset: string,
  ref: string,
  memo: string,
  memo_unreadable: boolean,
  status: Status,
  time: Time,
  block: number | null,
  /**
   * It was paid before this call, which moved nothing. A caller's own retry counts too.
   */
  repeated: boolean,
  forced: boolean,
  swap: boolean,
  /**
   * The name of the circle that it went through, or was cleared in.
   */
  circle: string | null,
  /**
   * The cycle that cleared it.
   */
  cycle: number | null,
  /**
   * It is the proven sum of a cycle's lines, which did not add up to it.
   */
  flagged: boolean,
  /**
   * The `chain_id` of the payment that this one sends back.
   */
  return_of: string | null,
  /**
   * The `chain_id` of this payment's return, which has not failed but may not be paid yet.
   */
  returned_by: string | null,
  /**
   * Whether it is exactly what the joint run that it cites says is owed. Null if this wallet knows of no such debt.
   */
  matches_run: boolean | null,
};

/**
 * A payment, as it was when it reached a status.
 */
export type PaymentEvent = {
  /**
   * The place just after this event.
   */
  cursor: string,
  payment: Payment,
};

/**
 * What a sound receipt shows.
 */
export type PaymentEvidence = {
  sender: Address,
  recipient: Address,
  amount: Amount,
  asset: string,
  ref: string,
  memo: string,
  block: number,
  time: Time,
  /**
   * False for one line of a cycle, whose amount rests on the word of its two parties.
   */
  proven: boolean,
};

/**
 * The file is CSV, TSV, xlsx or pain.001. Each of its lines is paid at most once, however often it is sent.
 */
export type PaymentFile = {
  /**
   * If the unlocked wallet has another address, the call fails as `locked`.
   */
  payer?: string,
  content: Base64,
  /**
   * What to call it in the list of jobs.
   */
  file_name?: string,
  /**
   * For lines that name none.
   */
  asset?: string,
  /**
   * Pays through no circle.
   */
  direct?: boolean,
  /**
   * The places of lines that must go through a circle, as a check has said. Nothing is paid if one cannot.
   */
  hidden?: Array<string>,
  /**
   * Keeps the lines for later days in a list, which pays each on its day. A token's list waits for an owner.
   */
  schedule?: boolean,
  /**
   * Who alone may send the lines of any list that it needs. By default its approvers may.
   */
  senders?: Array<string>,
  /**
   * Also pays the lines that repeat or resemble an earlier payment, as the run of this name.
   */
  again?: string,
  /**
   * Leaves those lines out.
   */
  rest?: boolean,
  /**
   * The places of single lines to pay. This and `skip` win over every other answer.
   */
  pay?: Array<string>,
  /**
   * The places of single lines to leave out.
   */
  skip?: Array<string>,
  /**
   * Pays each IBAN's contact, whatever the file calls it.
   */
  accept_names?: boolean,
  /**
   * Answers a report's `unseen`: no line was paid in the history that the wallet cannot see.
   */
  assume_new?: boolean,
};

/**
 * An account, with its name here if it has one.
 */
export type Person = {
  address: Address,
  name: string | null,
};

export type PhraseRequest = {
  /**
   * They are checked now, so that nobody writes down the phrase of a wallet that cannot be made.
   */
  owners?: NamedOwners,
};

export type PinnedKey = {
  epoch: number,
  hash: string,
};

/**
 * What the rows of a cycle say of one participant, whether or not the cycle settles.
 */
export type Position = {
  owes: Amount,
  owed: Amount,
  /**
   * `owed` less `owes`, with a minus sign if it pays.
   */
  net: Amount,
  /**
   * The money that it needs.
   */
  needs: Amount,
  /**
   * The money that it would have needed besides, to pay gross.
   */
  saved: Amount,
  lines_out: number,
  lines_in: number,
  /**
   * Those whose lines to it do not add up. Only their sum is booked.
   */
  disputed: Array<Address>,
};

export type Problem = {
  /**
   * Whether an answer ends it, with no change to the file.
   */
  question: boolean,
  /**
   * Null if it concerns the whole file.
   */
  line: number | null,
  message: string,
};

/**
 * A registered program.
 */
export type Program = {
  name: string,
  author: Address | null,
  depth: number,
  parameters: ProgramParameters,
  keys: ProgramKeys,
  max_rows: number,
  inputs: Array<ProgramInput>,
  outputs: Array<ProgramOutput>,
  error_bound: number,
  digest: string,
  /**
   * Null unless the program has roles.
   */
  joint: JointTerms | null,
};

export type ProgramInput = {
  name: string,
  confidential: boolean,
  least: number,
  most: number,
};

export type ProgramKeys = {
  relinearisation: number,
  rotation: number,
  bytes: number,
};

export type ProgramOutput = {
  name: string,
  /**
   * Whether it has a number for each row, item or group.
   */
  per_row: boolean,
  /**
   * Null for a ratio that opens its parts, since its error depends on them.
   */
  error_bound: number | null,
};

export type ProgramParameters = {
  degree: number,
  primes: number,
  prime_bits: number,
};

/**
 * A role, and in sentences what it brings and who learns what.
 */
export type ProgramRole = {
  name: string,
  least_parties: number,
  most_parties: number,
  /**
   * The headings of its table. It brings none if there are none.
   */
  columns: Array<string>,
  brings: string,
  learns: Array<string>,
  others_learn: Array<string>,
};

export type ProposalFile = {
  content: Base64,
  /**
   * If another tab has unlocked the wallet for another owner, the call fails as `locked`.
   */
  owner?: string,
};

export type ProposalReview = {
  /**
   * What it does, in words. It may quote another party's text.
   */
  summary: string,
  /**
   * The approvals that wait on the chain.
   */
  approvers: Array<Address>,
  threshold: number,
  /**
   * Whether this call gave the last approval.
   */
  complete: boolean,
};

export type ProposeRun = {
  program: string,
  parties: Array<NamedParty>,
};

export type ProposeSwap = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  payer: string,
  /**
   * An address, or the name of a contact or a local wallet.
   */
  party: string,
  give: SwapLeg,
  take: SwapLeg,
  ref: string,
  /**
   * How long the offer stands.
   */
  seconds: number,
};

export type ProveFunds = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  owner: string,
  amount: string,
  asset: string,
  /**
   * Proves that the account can spend that and no more.
   */
  exact: boolean,
  /**
   * What the verifier chose.
   */
  challenge: string,
};

/**
 * A deposit or a withdrawal. Its `id` is random, and is paid at most once.
 */
export type PublicMove = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  payer: string,
  id: string,
  amount: string,
  asset: string,
  wait?: Wait,
  assume_new?: boolean,
};

/**
 * What any node knows of a payment.
 */
export type PublicView = {
  chain_id: string,
  sender: Address,
  /**
   * The payee or, in a circle or a cycle, all the accounts that have a slot.
   */
  recipients: Array<Address>,
  circle: string | null,
  cycle: number | null,
  asset: string,
  block: number,
  block_hash: string,
  time: Time,
  /**
   * Only for kinds other than a transfer.
   */
  public_amount: Amount | null,
  /**
   * Only for a transfer.
   */
  sealed: Sealed | null,
};

/**
 * `unchecked` is a used ID whose amount cannot be checked, and can only be left out.
 */
export type Reason = "same" | "reference" | "amount" | "text" | "unchecked" | "cancelled" | "name";

export type Remark = {
  /**
   * Null if it concerns the whole file.
   */
  line: number | null,
  message: string,
};

/**
 * Removes a request from the list. A link that was sent for it can be paid until it expires.
 */
export type RemoveRequest = {
  ref: string,
};

/**
 * A request, with its payments.
 */
export type RequestDetails = {
  /**
   * The payments that match it, oldest first, with those that were sent back.
   */
  payments: Array<Payment>,
  /**
   * Null if it is paid in full, or if this wallet has no key to sign with.
   */
  signed: SignedRequest | null,
  /**
   * A node that has pruned its blocks lacks the payments up to this time.
   */
  missing_until: Time | null,
  /**
   * Payments are matched by it, and no other request has it.
   */
  ref: string,
  /**
   * The payee's own note of who owes it.
   */
  customer: string,
  memo: string,
  /**
   * All that was asked for.
   */
  amount: Amount,
  asset: string,
  /**
   * A day such as "2026-12-31", in the company's time zone.
   */
  due: string | null,
  status: RequestStatus,
  /**
   * The sum of its payments that were not sent back.
   */
  received: Amount,
  /**
   * What is still to be paid.
   */
  outstanding: Amount,
  /**
   * What was paid beyond its amount, if anything.
   */
  overpaid: Amount | null,
};

export type RequestFile = {
  content: Base64,
};

/**
 * Newest first. A filter may give few requests or none, and still a `next`.
 */
export type RequestPage = {
  requests: Array<RequestSummary>,
  /**
   * Null at the end of the list.
   */
  next: string | null,
  /**
   * A node that has pruned its blocks lacks the payments up to this time.
   */
  missing_until: Time | null,
};

/**
 * Reads one request, and signs a link for what is outstanding.
 */
export type RequestQuery = {
  ref: string,
  /**
   * For how many days the link can be paid. The default ends 90 days from now or from the due day.
   */
  valid_days?: number,
};

/**
 * Where a request stands. One that is part paid after its due day is overdue.
 */
export type RequestStatus = "open" | "part_paid" | "paid" | "overdue";

/**
 * One of this account's requests to be paid.
 */
export type RequestSummary = {
  /**
   * Payments are matched by it, and no other request has it.
   */
  ref: string,
  /**
   * The payee's own note of who owes it.
   */
  customer: string,
  memo: string,
  /**
   * All that was asked for.
   */
  amount: Amount,
  asset: string,
  /**
   * A day such as "2026-12-31", in the company's time zone.
   */
  due: string | null,
  status: RequestStatus,
  /**
   * The sum of its payments that were not sent back.
   */
  received: Amount,
  /**
   * What is still to be paid.
   */
  outstanding: Amount,
  /**
   * What was paid beyond its amount, if anything.
   */
  overpaid: Amount | null,
};

/**
 * Lists this account's requests.
 */
export type RequestsQuery = {
  status?: RequestStatus,
  /**
   * Words to find in a request's reference, customer and memo.
   */
  search?: string,
  /**
   * The `next` of the page before.
   */
  before?: string,
  /**
   * From 1 to 1,000. The default is 50.
   */
  limit?: number,
};

/**
 * Says whether the holders of an asset that the wallet issues need its approval.
 */
export type RequireApproval = {
  asset: string,
  /**
   * If true, only the issuer and the accounts that it has approved can be paid.
   */
  approval_required: boolean,
};

/**
 * Sends a received payment back, at most once.
 */
export type Return = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  payer?: string,
  id: string,
  wait?: Wait,
  assume_new?: boolean,
  circle?: string,
  direct?: boolean,
};

export type Review = {
  address: Address,
  name: string | null,
  amount: Amount,
  asset: string,
  /**
   * The latest payment of this amount to this payee that is unresolved, or was paid within a day.
   */
  similar: Payment | null,
  /**
   * The name of the circle that it would go through.
   */
  circle: string | null,
  /**
   * Who would be able to see the payee, in words.
   */
  visibility: string,
};

/**
 * A line, beside what the account paid before.
 */
export type ReviewedPayment = {
  /**
   * The account's last payment to this payee in this asset. Null if the payee is new.
   */
  last_paid: Amount | null,
  /**
   * The payments that it may repeat, each in a sentence.
   */
  doubts: Array<string>,
  id: string,
  /**
   * The name of its list, such as `list-7`.
   */
  list: string,
  /**
   * The payee's name here or, if it has none, its address.
   */
  payee: string,
  address: Address,
  amount: Amount,
  asset: string,
  ref: string,
  memo: string,
  circle: string | null,
  /**
   * Its day, such as 2027-01-31. Null if it is due once its list is approved.
   */
  due: string | null,
  /**
   * The ID of the standing order that it belongs to.
   */
  standing_order: string | null,
  status: ScheduledStatus,
  paid_at: Time | null,
  /**
   * Why it needs attention.
   */
  problem: string | null,
  /**
   * The owners who have voted to cancel it, while too few have.
   */
  cancelled_by: Array<Address>,
};

export type Rows = {
  program: string,
  content: Base64,
  /**
   * For any of the program's inputs, its heading in the file.
   */
  headings: Record<string,
  string>,
};

/**
 * The rows of a file, read on this machine. Nothing was sent.
 */
export type RowsPreview = {
  rows: number,
  /**
   * Each is in the order of the program's inputs, or of a role's columns.
   */
  first_rows: Array<Array<string>>,
  notes: Array<string>,
  /**
   * The inputs that would leave unencrypted, to which the user has yet to agree.
   */
  public_inputs: Array<string>,
};

export type RunParty = {
  role: string,
  address: Address,
  /**
   * A contact's or a local wallet's.
   */
  name: string | null,
  /**
   * Whether the run cannot go on without it now.
   */
  awaited: boolean,
};

/**
 * One joint run, with all that this wallet knows of it.
 */
export type RunReport = {
  run: JointRun,
  terms: JointTerms,
  /**
   * What this service last did for it, or why it stopped.
   */
  progress: string | null,
  /**
   * Whether the service has stopped on an error, and needs the user to join again.
   */
  stopped: boolean,
  /**
   * Null until this wallet has read it.
   */
  result: RunResult | null,
};

export type RunRequest = {
  /**
   * The inputs that the user has agreed to send unencrypted.
   */
  public_inputs: Array<string>,
  program: string,
  content: Base64,
  /**
   * For any of the program's inputs, its heading in the file.
   */
  headings: Record<string,
  string>,
};

/**
 * A run's outputs, with their error bounds.
 */
export type RunResult = {
  id: string,
  program: string,
  /**
   * For a joint run, the items in its catalogue.
   */
  rows: number,
  parts: Array<number>,
  /**
   * By name, one number for each row, item or group, or just one. A ratio whose divisor may be zero is null.
   */
  outputs: { [key in string]: Array<number | null> },
  /**
   * By an output's name, the item or group of each of its numbers.
   */
  groups: { [key in string]: Array<string> },
  error_bound: number,
  error_bounds: { [key in string]: number },
  /**
   * Null unless the result says that this account owes or is owed something.
   */
  owed: Owed | null,
};

/**
 * With `invited`, this account is a party and has not joined here.
 */
export type RunStatus = "invited" | "running" | "done" | "failed";

export type Sample = {
  time: Time,
  payments_per_second: number,
  /**
   * From paid to settled.
   */
  settling_seconds: number | null,
};

/**
 * What is left out stays as it is.
 */
export type ScheduleChange = {
  /**
   * If the unlocked wallet has another address, the call fails as `locked`.
   */
  payer?: string,
  id: string,
  amount?: string,
  ref?: string,
  memo?: string,
  /**
   * A payment's new day, or the last day on which a standing order may pay.
   */
  day?: string,
};

/**
 * The payments that have a problem come first, and the others by their days.
 */
export type ScheduledPage = {
  payments: Array<ScheduledPayment>,
  total: number,
  /**
   * How many of the account's listed payments are late or were missed.
   */
  problems: number,
  /**
   * Sentences that the account's user must see.
   */
  alerts: Array<string>,
  /**
   * The day that it is in the time zone of due days.
   */
  today: string,
};

/**
 * One line of a list.
 */
export type ScheduledPayment = {
  id: string,
  /**
   * The name of its list, such as `list-7`.
   */
  list: string,
  /**
   * The payee's name here or, if it has none, its address.
   */
  payee: string,
  address: Address,
  amount: Amount,
  asset: string,
  ref: string,
  memo: string,
  circle: string | null,
  /**
   * Its day, such as 2027-01-31. Null if it is due once its list is approved.
   */
  due: string | null,
  /**
   * The ID of the standing order that it belongs to.
   */
  standing_order: string | null,
  status: ScheduledStatus,
  paid_at: Time | null,
  /**
   * Why it needs attention.
   */
  problem: string | null,
  /**
   * The owners who have voted to cancel it, while too few have.
   */
  cancelled_by: Array<Address>,
};

export type ScheduledQuery = {
  /**
   * Keeps the payments whose payee, reference, memo, ID or day has this text.
   */
  search?: string,
  /**
   * How many to pass over.
   */
  offset?: number,
  /**
   * The most to give: 100 by default, and up to 1,000.
   */
  limit?: number,
};

/**
 * `waiting` lacks approvals, `scheduled` waits for its day, and `due` and `late` can be paid now. `superseded` was
 * paid under its ID in another way. `missed` was not paid, and `unknown` may have been: the list can pay neither.
 */
export type ScheduledStatus = "waiting" | "scheduled" | "due" | "late" | "paid" | "superseded" | "cancelled" | "missed" | "unknown";

/**
 * What a transfer holds in place of its amount and its memo.
 */
export type Sealed = {
  ciphertext: Excerpt,
  memo: Excerpt,
  commitment: string,
};

/**
 * A signed request for what is outstanding, in the forms that can be sent to a payer.
 */
export type SignedRequest = {
  /**
   * It is also the text of the request's QR code.
   */
  link: string,
  file_name: string,
  /**
   * The contents of the request's file.
   */
  text: string,
  expires: Time,
};

/**
 * A warning that part of the network has stopped.
 */
export type Stall = {
  kind: StallKind,
  title: string,
  /**
   * For how long, and what it means for payments.
   */
  message: string,
};

export type StallKind = "finality" | "settlement";

/**
 * A payment that repeats.
 */
export type StandingOrder = {
  id: string,
  /**
   * That of the list which has its next payment.
   */
  status: ListStatus,
  /**
   * `week`, `month` or `month-end`.
   */
  every: string,
  first: string,
  /**
   * The last day on which it may pay.
   */
  until: string | null,
  /**
   * Its next payment.
   */
  next: ScheduledPayment,
};

export type State = {
  wallets: Array<LocalWallet>,
  /**
   * The unlocked one.
   */
  wallet: LocalWallet | null,
  /**
   * The wallet that signs in its place.
   */
  acting: LocalWallet | null,
  /**
   * Null unless the unlocked wallet is joint.
   */
  owners: Owners | null,
  /**
   * How long a wallet stays unlocked without input. Null is for ever.
   */
  idle_lock_seconds: number | null,
  /**
   * The wallet that was locked for want of input, until any is unlocked.
   */
  locked_when_idle: string | null,
  /**
   * Null until the home has a network.
   */
  node: NodeState | null,
  /**
   * Null while no wallet is unlocked or no node answers.
   */
  registered: boolean | null,
};

/**
 * `from` and `to` are days such as "2026-12-31", and both count.
 */
export type StatementQuery = {
  /**
   * The asset's name, such as "EUR".
   */
  asset: string,
  /**
   * The format of the file.
   */
  format: "csv" | "camt.053",
  /**
   * The default is the day of the first payment.
   */
  from?: string,
  /**
   * The default is today.
   */
  to?: string,
  /**
   * "UTC", or a name such as "Europe/Berlin". The default is the company's time zone.
   */
  time_zone?: string,
};

export type Status = "failed" | "unsent" | "submitted" | "paid" | "settled";

/**
 * An offer that one of its parties has read and checked.
 */
export type Swap = {
  proposer: SwapSide,
  acceptor: SwapSide,
  ref: string,
  expiry: number,
  status: "open" | "swapped" | "expired" | "void",
};

export type SwapLeg = {
  amount: string,
  asset: string,
};

/**
 * A party to a swap, and what it gives.
 */
export type SwapSide = {
  address: Address,
  amount: Amount,
  asset: string,
};

/**
 * RFC 3339, in UTC.
 */
export type Time = string;

/**
 * The company's time zone, in which days start and end.
 */
export type TimeZone = {
  /**
   * "UTC", or a name such as "Europe/Berlin".
   */
  time_zone: string,
};

export type Unlock = {
  name: string,
  passphrase: string,
  acting?: ActingWallet,
};

export type UnresolvedPayments = {
  /**
   * Oldest first.
   */
  payments: Array<Payment>,
  /**
   * A call is making a payment, which may not have reached the journal yet.
   */
  more_may_come: boolean,
};

export type UnresolvedQuery = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  payer: string,
};

export type Validator = {
  address: Address,
  member: string | null,
  /**
   * Whether it has been making its blocks lately.
   */
  active: boolean,
  /**
   * Null if none of the recent blocks is its own.
   */
  last_block_age_seconds: number | null,
};

export type Vote = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  governor: string,
  motion: number,
  approve: boolean,
};

/**
 * The status at which a call returns.
 */
export type Wait = "submitted" | "paid" | "settled";

/**
 * An address that is told of the wallet's payments.
 */
export type Webhook = {
  /**
   * The owner's name for it.
   */
  name: string,
  /**
   * Where its messages go.
   */
  url: string,
  /**
   * When it last took a message.
   */
  last_delivery: Time | null,
  /**
   * Null unless the last attempt failed.
   */
  failure: WebhookFailure | null,
};

/**
 * Why a webhook's next message has not arrived. All later ones wait for it.
 */
export type WebhookFailure = {
  /**
   * The time of the first attempt.
   */
  since: Time,
  /**
   * How many attempts have failed.
   */
  attempts: number,
  /**
   * Why the last one did.
   */
  reason: string,
  /**
   * When the next one is due.
   */
  next_attempt: Time,
};

export type WebhookName = {
  name: string,
};
