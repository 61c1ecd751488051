# Apps with frames that are hard to replay.
