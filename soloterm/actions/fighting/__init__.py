"""What the party and fight commands share: finding people, telling results, and offers."""
