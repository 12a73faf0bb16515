import { withoutDirectionControls } from "../format/text";

/** Text that someone else wrote. It cannot reorder itself, or the amounts around it. */
export function UserText({ children }: { children: string }) {
  return <bdi>{withoutDirectionControls(children)}</bdi>;
}
