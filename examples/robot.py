import asyncio
import random

import tablee_node


async def main() -> None:
    async with tablee_node.join("Robot") as table:  # The only table on the network.
        async for update in table:
            if update.moves:
                table.play(random.choice(update.moves))
    print("Won by", " and ".join(update.names[seat] for seat in update.winners))


asyncio.run(main())
