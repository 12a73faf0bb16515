import type { OrderKind } from "./order";

const payment = {
  form: "Send money",
  review: "Review your payment",
  verb: "Pay",
  caution: "A payment cannot be taken back. Only its payee can return it.",
  preparing: "Encrypting the amount, and proving that you can pay it",
  underWay: "Payment on its way",
  done: "Payment complete",
  failed: "The payment failed",
  unknown: "The payment's outcome is not known",
  another: "Make another payment",
};

export const WORDING: Record<OrderKind, typeof payment> = {
  payment,
  issue: {
    form: "Issue money",
    review: "Review this issue",
    verb: "Issue",
    caution: "This creates new money, and everyone on the network can see how much.",
    preparing: "Signing the issue",
    underWay: "Issue on its way",
    done: "Issue complete",
    failed: "The issue failed",
    unknown: "The issue's outcome is not known",
    another: "Issue more",
  },
};
