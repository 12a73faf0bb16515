// Generated from the structs in clients/service by `make types`. Do not edit it.
//
// docs/integrator/service.md describes the `wallet_` methods, which are public. The `page_` ones
// answer only this page, and change with it.

/** Each method's named parameters, and its result. */
export interface Methods {
  wallet_balances: [Nothing, Array<Balance>];
  wallet_circles: [Nothing, Array<Circle>];
  wallet_contacts: [Nothing, Array<Contact>];
  wallet_events: [EventQuery, EventPage];
  wallet_history: [HistoryQuery, HistoryPage];
  wallet_payment: [Id, Payment];
  wallet_receipt: [Id, Download];
  wallet_run: [Id, RunReport];
  wallet_runs: [Nothing, Array<JointRun>];
  wallet_statement: [StatementQuery, Download];
  wallet_pay: [Pay, Payment];
  wallet_return: [Return, Payment];
  wallet_cancel: [Cancel, Payment];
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
  page_names: [Nothing, { [key in string]: string }];
  page_review: [Order, Review];
  page_review_issue: [Order, Review];
  page_check_file: [PaymentFile, FileReport];
  page_pay_file: [PaymentFile, JobName];
  page_file_progress: [JobName, Job];
  page_unresolved_payments: [UnresolvedQuery, UnresolvedPayments];
  page_review_deposit: [Order, Review];
  page_review_withdrawal: [Order, Review];
  page_deposit: [PublicMove, Payment];
  page_withdraw: [PublicMove, Payment];
  page_propose_swap: [ProposeSwap, NewOffer];
  page_inspect_swap: [OfferFile, CheckedOffer];
  page_accept_swap: [OfferFile, Swap];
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
  page_audit_balances: [AuditQuery, AuditedBalances];
  page_audit_payments: [AuditQuery, Array<AuditedPayment>];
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

export type ActingWallet = {
  name: string,
  passphrase: string,
};

/**
 * SS58.
 */
export type Address = string;

/**
 * In the asset's units, with all of its decimals and a point, such as "12.50".
 */
export type Amount = string;

/**
 * `from` and `to` are blocks, and apply only to payments.
 */
export type AuditQuery = {
  asset: string,
  from?: number,
  to?: number,
};

export type AuditedAccount = {
  address: Address,
  total: Amount,
  pending: Amount,
};

/**
 * Every balance of an asset, and whether they add up.
 */
export type AuditedBalances = {
  asset: string,
  block: number,
  accounts: Array<AuditedAccount>,
  /**
   * The sum of the accounts, or the words "over 64 bits" if no asset can have that much.
   */
  total: Amount,
  public: Amount,
  supply: Amount,
  conserved: boolean,
};

/**
 * A payment, as its auditor reads it.
 */
export type AuditedPayment = {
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
   * The issuer's reason.
   */
  forced: string | null,
};

/**
 * A wallet's money in one asset, with that asset's terms.
 */
export type Balance = {
  decimals: number,
  issuer: Address,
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
   * The age of the final block that this is from. Null for block zero.
   */
  block_age_seconds: number | null,
};

/**
 * A file's bytes.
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

export type CheckedOffer = {
  swap: Swap,
  seconds_left: number,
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
   * The places of single lines. This and `skip` win over every other answer.
   */
  pay?: Array<string>,
  skip?: Array<string>,
  /**
   * Pays each IBAN's contact, whatever the file calls it.
   */
  accept_names?: boolean,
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

/**
 * Why a line is not paid without the user's word. It stays listed once it is answered.
 */
export type Doubt = {
  reason: Reason,
  message: string,
  earlier: Earlier | null,
};

export type Download = {
  file_name: string,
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

export type EventPage = {
  events: Array<PaymentEvent>,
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
  after?: string,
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
  name: string,
  passphrase: string,
  backup_passphrase: string,
  view_only: boolean,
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
  next: string | null,
  /**
   * A node that has pruned its blocks lacks the payments up to this time.
   */
  missing_until: Time | null,
};

export type HistoryQuery = {
  asset: string,
  search?: string,
  before?: string,
  limit?: number,
};

export type Id = {
  id: string,
};

export type IdleLock = {
  seconds: number | null,
};

export type ImportWallet = {
  name: string,
  passphrase: string,
  content: Base64,
  backup_passphrase: string,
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

export type Job = {
  /**
   * In the order of the report's payments, with those that are left out.
   */
  statuses: Array<Status>,
  running: boolean,
  error: string | null,
};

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
  governor: Governor | null,
  open: Array<OpenMotion>,
};

export type Name = {
  name: string,
};

export type NamedOwners = {
  threshold: number,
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
 * A new or a restored wallet, to store and unlock. An empty passphrase is none.
 */
export type NewWallet = {
  name: string,
  phrase: string,
  passphrase: string,
  owners?: NamedOwners,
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

export type PaymentEvent = {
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

export type PaymentFile = {
  /**
   * If another tab has unlocked a wallet with another address, the call fails as `locked`.
   */
  payer?: string,
  content: Base64,
  /**
   * For lines that name none.
   */
  asset?: string,
  /**
   * Pays through no circle.
   */
  direct?: boolean,
  /**
   * The places of the lines whose payees its user was told are hidden.
   */
  hidden?: Array<string>,
  /**
   * Also pays the lines that repeat or resemble an earlier payment, as the run of this name.
   */
  again?: string,
  /**
   * Leaves those lines out.
   */
  rest?: boolean,
  /**
   * The places of single lines. This and `skip` win over every other answer.
   */
  pay?: Array<string>,
  skip?: Array<string>,
  /**
   * Pays each IBAN's contact, whatever the file calls it.
   */
  accept_names?: boolean,
  assume_new?: boolean,
};

export type PhraseRequest = {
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
  owner?: string,
};

export type ProposalReview = {
  summary: string,
  approvers: Array<Address>,
  threshold: number,
  complete: boolean,
};

export type ProposeRun = {
  program: string,
  parties: Array<NamedParty>,
};

export type ProposeSwap = {
  payer: string,
  party: string,
  give: SwapLeg,
  take: SwapLeg,
  ref: string,
  seconds: number,
};

export type ProveFunds = {
  owner: string,
  amount: string,
  asset: string,
  exact: boolean,
  challenge: string,
};

export type PublicMove = {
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
export type Reason = "same" | "reference" | "amount" | "text" | "unchecked" | "name";

export type Remark = {
  /**
   * Null if it concerns the whole file.
   */
  line: number | null,
  message: string,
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
 * What a transfer holds in place of its amount and its memo.
 */
export type Sealed = {
  ciphertext: Excerpt,
  memo: Excerpt,
  commitment: string,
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

export type State = {
  wallets: Array<LocalWallet>,
  /**
   * The unlocked one.
   */
  wallet: LocalWallet | null,
  acting: LocalWallet | null,
  owners: Owners | null,
  idle_lock_seconds: number | null,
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
 * `from` and `to` are days such as "2026-12-31", in UTC, and both count.
 */
export type StatementQuery = {
  asset: string,
  format: "csv" | "camt.053",
  from?: string,
  to?: string,
};

export type Status = "failed" | "unsent" | "submitted" | "paid" | "settled";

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

export type SwapSide = {
  address: Address,
  amount: Amount,
  asset: string,
};

/**
 * RFC 3339, in UTC.
 */
export type Time = string;

export type Unlock = {
  name: string,
  passphrase: string,
  acting?: ActingWallet,
};

export type UnresolvedPayments = {
  payments: Array<Payment>,
  more_may_come: boolean,
};

export type UnresolvedQuery = {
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
  governor: string,
  motion: number,
  approve: boolean,
};

export type Wait = "submitted" | "paid" | "settled";
