"""What every stage uses: messages, the record of versions, and settings that must not outlast a call."""
