import { UserRound } from "lucide-react";
import "./Avatar.css";

export function Avatar({ name }: { name: string | null }) {
  const initials = name?.match(/(?<![\p{L}\p{N}])[\p{L}\p{N}]/gu)?.slice(0, 2);
  return (
    <span className="avatar" aria-hidden>
      {initials?.join("") ?? <UserRound />}
    </span>
  );
}
