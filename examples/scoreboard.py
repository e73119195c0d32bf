"""Follows the only table on the network, and prints the totals whenever they change."""

import asyncio

import tablee_node


async def main() -> None:
    shown = None
    async with tablee_node.watch(name="Scoreboard") as table:
        async for update in table:
            seats = zip(update.names, update.totals, strict=True)
            line = "   ".join(f"{name} {total}" for name, total in seats)
            if line != shown:
                print(line, flush=True)
                shown = line
    print("Won by", " and ".join(update.names[seat] for seat in update.winners))


asyncio.run(main())
