// The wallet service's methods. docs/integrator/service.md describes the `wallet_` ones, which are public.
// The `page_` ones answer only this page, and change with it.

/** In the asset's units, with all of its decimals and a point, such as "12.50". */
export type Amount = string;
/** SS58. */
export type Address = string;
/** RFC 3339, in UTC. */
export type Time = string;
/** A file's bytes. */
export type Base64 = string;

export type Status = "unsent" | "submitted" | "paid" | "settled" | "failed";
export type Wait = "submitted" | "paid" | "settled";
export type Kind = "transfer" | "issue" | "deposit" | "withdrawal" | "burn";

/** The `code` of a JSON-RPC error. */
export const Code = {
  fault: 1,
  input: 2,
  refused: 3,
  /** A payment may still be paid. */
  unknown: 4,
  locked: 5,
  forbidden: 6,
  /** The wallet cannot see far enough back to know whether this was paid. */
  unseen: 7,
  /** This wallet never sent the payment that was to be cancelled. */
  neverSent: 8,
} as const;

export interface Payment {
  /** The sender's own ID if this wallet knows it, and else `chain_id`. */
  id: string;
  chain_id: string;
  kind: Kind;
  direction: "in" | "out";
  counterparty: Address;
  /** A contact's or a local wallet's. */
  counterparty_name: string | null;
  amount: Amount;
  asset: string;
  ref: string;
  memo: string;
  memo_unreadable: boolean;
  status: Status;
  time: Time;
  block: number | null;
  /** It was paid before this call, which moved nothing. A caller's own retry counts too. */
  repeated: boolean;
  forced: boolean;
  swap: boolean;
  /** The `chain_id` of the payment that this one sends back. */
  return_of: string | null;
  /** The `chain_id` of this payment's return, which has not failed but may not be paid yet. */
  returned_by: string | null;
}

export interface Balance {
  asset: string;
  decimals: number;
  issuer: Address;
  auditor: Address | null;
  total: Amount;
  spendable: Amount;
  pending: Amount;
  public: Amount;
  sending_frozen: boolean;
  receiving_frozen: boolean;
  under_order: boolean;
}

export interface Contact {
  name: string;
  address: Address;
  iban: string | null;
  /** The key that is pinned for it. */
  key: { epoch: number; hash: string } | null;
}

export interface Order {
  /** An address, or the name of a contact or a local wallet. */
  payee: string;
  /** Digits with at most a decimal point. */
  amount: string;
  asset: string;
  ref?: string;
  memo?: string;
}

/** Another tab can unlock another wallet. If it has, a call that names its payer fails as `locked`. */
export interface Payer {
  payer?: Address;
}

export interface Sending extends Payer {
  id: string;
  wait?: Wait;
  /** Answers the error `unseen`: the user says that it was not paid before. */
  assume_new?: boolean;
}

/** Old history cannot hold such an ID. The call fails while a look-alike is unresolved. */
export interface RandomId {
  id_is_random?: boolean;
}

export interface Review {
  address: Address;
  name: string | null;
  amount: Amount;
  asset: string;
  /** The latest payment of this amount to this payee that is unresolved, or was paid within a day. */
  similar: Payment | null;
}

/** A node that has pruned its blocks lacks the payments up to this time. */
export interface Gap {
  missing_until: Time | null;
}

export interface Download {
  file_name: string;
  text: string;
}

export interface LocalWallet {
  name: string;
  address: Address;
  has_passphrase: boolean;
  view_only: boolean;
}

export interface State {
  wallets: LocalWallet[];
  /** The unlocked one. */
  wallet: LocalWallet | null;
  /** Null until the home has a network. */
  node: { url: string; reachable: boolean } | null;
  /** Null while no wallet is unlocked or no node answers. */
  registered: boolean | null;
}

export interface Remark {
  /** Null if it concerns the whole file. */
  line: number | null;
  message: string;
}

export interface Problem extends Remark {
  /** It restates an open question, and goes away with the answer. Others need the file mended. */
  question: boolean;
}

/** Why a line is not paid without the user's word. It stays listed once it is answered. */
export interface Doubt {
  /** `unchecked` is a used ID whose amount cannot be checked, and can only be left out. */
  reason: "same" | "reference" | "amount" | "text" | "unchecked" | "name";
  message: string;
  earlier: {
    id: string;
    amount: Amount | null;
    ref: string;
    memo: string;
    status: Status;
    time: Time;
  } | null;
}

export interface FileLine {
  line: number;
  /** Names it in `pay` and `skip`, since several payments can share a line. */
  place: string;
  id: string;
  /** As the file has it. */
  payee: string;
  address: Address | null;
  /** The name of the account that is paid. */
  contact: string | null;
  amount: Amount;
  asset: string;
  ref: string;
  memo: string;
  status: Status;
  repeated: boolean;
  paid_at: Time | null;
  left_out: boolean;
  undecided: boolean;
  doubts: Doubt[];
}

export interface FileReport {
  payments: FileLine[];
  /** Nothing is paid while there is one. */
  problems: Problem[];
  warnings: Remark[];
  /** With `retry`, this list was started before, and paying it finishes that run. */
  run: { name: string | null; retry: boolean };
  /** An open question: the wallet cannot see far enough back. `assume_new` answers it. */
  unseen: string | null;
  /** What is `unpaid` is neither left out, `paid` nor `settled`. */
  totals: {
    asset: string;
    payments: number;
    total: Amount;
    unpaid_payments: number;
    unpaid: Amount;
  }[];
}

/** The user's answers to a file's questions. */
export interface FileAnswers {
  /** Also pays the lines that repeat or resemble an earlier payment, as the run of this name. */
  again?: string;
  /** Leaves those lines out. */
  rest?: boolean;
  /** The places of single lines. These two win over every other answer. */
  pay?: string[];
  skip?: string[];
  /** Pays each IBAN's contact, whatever the file calls it. */
  accept_names?: boolean;
  assume_new?: boolean;
}

export interface PaymentFile extends FileAnswers {
  content: Base64;
  /** For lines that name none. */
  asset?: string;
}

/** What any node knows of a payment. */
export interface PublicView {
  chain_id: string;
  sender: Address;
  recipient: Address;
  asset: string;
  block: number;
  block_hash: string;
  time: Time;
  /** Only for kinds other than a transfer. */
  public_amount: Amount | null;
  /** Only for a transfer. Each `start` is the first bytes, in hex. */
  sealed: {
    ciphertext: { bytes: number; start: string };
    memo: { bytes: number; start: string };
    commitment: string;
  } | null;
}

export type Evidence =
  | {
      kind: "receipt";
      sender: Address;
      recipient: Address;
      amount: Amount;
      asset: string;
      ref: string;
      memo: string;
      block: number;
      time: Time;
    }
  | {
      kind: "funds";
      owner: Address;
      amount: Amount;
      asset: string;
      exact: boolean;
      block: number;
      time: Time;
      has_inbox: boolean;
      current: boolean;
    };

export interface Program {
  name: string;
  max_rows: number;
  inputs: { name: string; confidential: boolean; least: number; most: number }[];
  outputs: { name: string; per_row: boolean; error_bound: number }[];
  keys: { bytes: number };
}

export interface RunResult {
  id: string;
  program: string;
  rows: number;
  /** One number for each row, or just one. */
  outputs: Record<string, number[]>;
  error_bound: number;
  error_bounds: Record<string, number>;
}

export interface AuditedBalances {
  asset: string;
  block: number;
  accounts: { address: Address; total: Amount; pending: Amount }[];
  total: Amount;
  public: Amount;
  supply: Amount;
  conserved: boolean;
}

export interface AuditedPayment {
  id: string;
  time: Time;
  block: number;
  kind: Kind;
  sender: Address;
  recipient: Address;
  amount: Amount;
  status: Status;
  ref: string;
  memo: string;
  memo_unreadable: boolean;
  swap: boolean;
  /** The issuer's reason. */
  forced: string | null;
}

export interface Network {
  node: string;
  /** Anyone can forge a development network's proofs. */
  development: boolean;
  paused: boolean;
  best_block: number;
  finalized_block: number;
  pending_terms: number;
  max_pending_terms: number;
  open_batches: number;
  queued_runs: number;
  validators: { address: Address; member: string | null }[];
  /** `device` is null if the executor does not answer. */
  executors: {
    address: Address;
    member: string | null;
    device: { backend: string; name: string; software: boolean } | null;
  }[];
  /** The last minutes in equal steps, oldest first. `settling_seconds` runs from paid to settled. */
  samples: { time: Time; payments_per_second: number; settling_seconds: number | null }[];
  proposals: {
    motion: number;
    proposer: string;
    proposal: string | null;
    ayes: number;
    nays: number;
    needed: number;
    last_block: number;
  }[];
}

type None = Record<string, never>;

/** Each method's named parameters, and its result. */
export interface Methods {
  /** One for each of the network's assets. */
  wallet_balances: [None, Balance[]];
  /** Newest first. A search may give few or none and still a `next`. */
  wallet_history: [
    { asset: string; search?: string; before?: string; limit?: number },
    { payments: Payment[]; next: string | null } & Gap,
  ];
  wallet_payment: [{ id: string }, Payment];
  /** Pays an `id` at most once, however often it is called, and answers once `wait` is reached. */
  wallet_pay: [Order & Sending & RandomId, Payment];
  /** Sends a received payment back, at most once. */
  wallet_return: [Sending, Payment];
  /** Gives a payment up, and answers once it has failed for good or turns out to be paid. */
  wallet_cancel: [Payer & { id: string }, Payment];
  /** Waits up to `wait_seconds` for a change. `after: "now"` answers at once, with only a cursor. */
  wallet_events: [
    { after?: string; wait_seconds?: number },
    { events: { cursor: string; payment: Payment }[]; cursor: string } & Gap,
  ];
  /** `from` and `to` are days such as "2026-12-31", in UTC, and both count. */
  wallet_statement: [
    { asset: string; format: "csv" | "camt.053"; from?: string; to?: string },
    Download,
  ];
  wallet_receipt: [{ id: string }, Download];
  wallet_contacts: [None, Contact[]];

  page_state: [None, State];
  page_new_phrase: [None, { words: string[] }];
  /** Stores a new or a restored wallet, and unlocks it. An empty passphrase is none. */
  page_store_wallet: [{ name: string; phrase: string; passphrase: string }, State];
  page_unlock: [{ name: string; passphrase: string }, State];
  page_lock: [None, State];
  page_connect: [{ node: string }, State];
  page_register: [None, State];
  /** The one name of each known account, as in `counterparty_name`. */
  page_names: [None, Partial<Record<Address, string>>];
  page_add_contact: [{ name: string; address: string; iban?: string }, Contact];
  page_remove_contact: [{ name: string }, Contact];
  /** Fails as paying would, and sends nothing. */
  page_review: [Order, Review];
  /** Fails as issuing would, and sends nothing. */
  page_review_issue: Methods["page_review"];
  page_check_file: [PaymentFile, FileReport];
  /** Starts paying what is unpaid, unless that is under way, and answers at once. */
  page_pay_file: [PaymentFile & Payer, { job: string }];
  /** `statuses` are in the order of the report's payments, with those that are left out. */
  page_file_progress: [
    { job: string },
    { statuses: Status[]; running: boolean; error: string | null },
  ];
  page_public_view: [{ id: string }, PublicView];
  /** A proof of funds needs the `challenge` that its verifier chose. A false one is an error. */
  page_check_evidence: [{ content: Base64; challenge?: string }, Evidence];
  page_programs: [None, Program[]];
  /** Reads the rows on this machine, and sends nothing. `first_rows` are in the inputs' order. */
  page_read_rows: [
    { program: string; content: Base64 },
    { rows: number; first_rows: number[][]; notes: string[] },
  ];
  page_run: [{ program: string; content: Base64 }, RunResult];
  page_issue: [Omit<Order, "ref" | "memo"> & Sending & RandomId, Payment];
  /** What is left out stays as it is. */
  page_freeze: [
    { account: string; asset: string; sending?: boolean; receiving?: boolean },
    { address: Address; asset: string; sending_frozen: boolean; receiving_frozen: boolean },
  ];
  page_audit_balances: [{ asset: string }, AuditedBalances];
  /** Oldest first. */
  page_audit_payments: [{ asset: string; from?: number; to?: number }, AuditedPayment[]];
  page_network: [None, Network];
}
