// Writes the Prisma clients.
